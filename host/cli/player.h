// A preset made ready to sound, together with what it is to play. All zeros is an empty player; each step
// below follows the one before, and the player must be cleared in the end, even after a failure.
#pragma once

#include "host/cli/input.h"
#include "host/cli/options.h"

typedef struct Player {
    TwPreset *preset;
    TwInstrument *instrument;
    TwInstrumentInfo info;
    Performance performance;
    Input input;
    TwEngine *engine;
    int block;
    bool only_described;  // It gets no engine, so it need not fit this machine.
} Player;

// Refuses an output file that the command also reads.
TwStatus protect_sources(const Options *options, TwError *error);

// Reads a preset, from `text` if that is not NULL, applies --set and tunes it for --rate. It is refused
// if it names the output file.
TwStatus player_load(Player *player, const char *source, const char *text, const Options *options,
                     TwError *error);

// The same, leaving the instrument's caution to the caller.
TwStatus player_load_quietly(Player *player, const char *source, const char *text, const Options *options,
                             TwError *error);

void say_caution(const TwInstrument *instrument);

// Arranges the song, which may be NULL, with the notes of `options`, and opens --input.
TwStatus player_cue(Player *player, const char *song_path, const Options *options, TwError *error);

// The same; but with nothing to play, an instrument sounds one note and an effect its impulse response.
TwStatus player_cue_something(Player *player, const char *song_path, const Options *options, TwError *error);

// Makes the engine.
TwStatus player_start(Player *player, TwEngineConfig config, TwError *error);

// The same for a render of what is cued, which lasts `seconds` or, if that is 0, until it has died away.
TwStatus player_start_for(Player *player, TwEngineConfig config, double seconds, TwError *error);

// Says which back end `auto` chose and why, and how a body is split.
void player_say_choice(const Player *player);

// Says so if there is a song, and nothing to play.
void player_say_empty_song(const Player *player, const char *song_path, const Options *options);

// Says how many notes were skipped or stolen and how many bends clamped, if any.
void player_say_losses(const Player *player);
void say_losses(TwCounters counters);

// Goes back to where it had just been loaded.
void player_rewind(Player *player);

void player_clear(Player *player);
