// Everything that events decide. It never looks at the sound, so what it decides is the same on every back
// end and for every block size.
#pragma once

#include "base/zones.h"
#include "engine/play/draft.h"
#include "engine/play/tunings.h"

typedef struct TwChannel {
    uint8_t volume, expression, sustain, soft, foot, pressure;
    bool sostenuto;
    int wheel;          // From -8192 to 8191.
    int parameter;      // The registered parameter that data entry sets.
    int parameters[3];  // Bend range, fine tuning and coarse tuning, in 14 bits.
    double cents;       // Wheel and fine tuning together.
    int tuning_program;
    TwTurns turns;  // What the controllers of a member channel add to the knobs.
    int slot_of_key[TW_KEYS];
} TwChannel;

typedef struct TwPlayer {
    const TwInstrument *instrument;
    TwDraft *draft;
    int64_t now;
    int64_t next_tick;
    TwChannel channels[TW_MIDI_CHANNELS];
    TwZones zones;
    TwTunings *tunings;
    TwVoice *voices;  // One for each slot, then one for each body.
    int n_slots;      // No later slot has sounded in this request.
    int n_taken;      // No earlier slot is free.
    TwBodies shared_awake;
    // A shared body that notes feed may carry many channels at once. So it, and all beyond it, take their
    // sound with the volume already applied. Other bodies apply it at their pickups.
    TwBodies after_volume;
    TwBodies resonators;  // Copies that the input or a shared body can set ringing without a note.
    TwBodies curbed;      // Linked bodies that a knob has pumped too far in this tick.
    bool leading;         // Some voice is in the first frame of an eased step.
    bool input_heard;     // Since the last tick.
    bool unsettled;       // An event since then may have changed any pitch.
    bool own_knobs;       // Some voice may have them.
    bool changed;         // Some voice has, since the last request.
    bool steady;          // None had in that, and it would do again, with these cell updates.
    uint64_t steady_updates;
    int64_t repeated_until;  // A voice is in the requests up to here, whatever its `since` says.
    int last_channel;        // That played a note.
    TwKnobs knobs;
    TwGesture *gestures;
    TwSetting *settings;
    TwRepose *reposes;  // For each body and key.
    TwStrain *strains;  // At the first field of each copy.
    TwCounters counters;
} TwPlayer;

// False if memory runs out; tw_player_release() then still applies. [voices.c]
bool tw_player_init(TwPlayer *player, const TwInstrument *instrument, TwDraft *draft);
void tw_player_release(TwPlayer *player);

// Before its first use, for a host that cannot wait for page faults. Its draft's too.
void tw_player_touch(TwPlayer *player);

static inline TwVoice *tw_shared_voice(const TwPlayer *player, int body)
{
    return &player->voices[player->instrument->n_slots + body];
}

static inline bool tw_voice_shared(const TwPlayer *player, const TwVoice *voice)
{
    return voice >= tw_shared_voice(player, 0);
}

// The awake voice after this one; NULL at either end.
static inline TwVoice *tw_next_voice(const TwPlayer *player, TwVoice *voice)
{
    TwVoice *next = voice ? voice + 1 : player->voices;
    for (; next < player->voices + player->n_slots; next++)
        if (next->bodies)
            return next;
    const int first = (int)(next - tw_shared_voice(player, 0));
    const int body = tw_next_body(player->shared_awake, first > 0 ? first - 1 : -1);
    return body < 0 ? NULL : tw_shared_voice(player, body);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TW_EACH_VOICE(voice, player) for (TwVoice *voice = NULL; (voice = tw_next_voice(player, voice));)

// Puts a voice's past into the request. Everything that changes a voice does this first.
void tw_voice_cut(TwPlayer *player, TwVoice *voice);

// From rest.
void tw_voice_wake(TwPlayer *player, TwVoice *voice, TwBodies bodies);
void tw_voice_sleep(TwPlayer *player, TwVoice *voice);
void tw_voice_fade(TwPlayer *player, TwVoice *voice);

typedef enum TwRetune {
    TW_RETUNE_BEND,   // Or the damper.
    TW_RETUNE_WHEEL,  // The step that a bend takes at a tick.
    TW_RETUNE_KEY,
    TW_RETUNE_KNOB,
} TwRetune;

// Brings a voice's weights up to date with its key, cents, damping and the knobs.
void tw_voice_tune(TwPlayer *player, TwVoice *voice, TwRetune cause);

// With its knobs turned. `room` is used only if they have changed the body.
const TwModel *tw_voice_model(const TwPlayer *player, const TwVoice *voice, int index, TwModel *room);

// Brings its damper and volume up to date with its key and channel.
void tw_voice_follow(TwPlayer *player, TwVoice *voice);

// Wakes the copies that ring without being struck, and keeps them awake. [sympathy.c]
void tw_sympathy_tick(TwPlayer *player);

// [notes.c]
TwVoice *tw_free_voice(TwPlayer *player);  // It steals one if all are sounding.
void tw_note_on(TwPlayer *player, int channel, int written_key, int velocity);
void tw_note_off(TwPlayer *player, int channel, int written_key);

// Passes the curb on a linked body to all that it is joined to. [curbs.c]
void tw_share_curbs(TwPlayer *player);

// What a voice's key, channel and knobs ask of a bow. [bows.c]
TwBow tw_bow_now(const TwPlayer *player, const TwVoice *voice, const TwGesture *gesture);
void tw_bows_tick(TwPlayer *player, TwVoice *voice);  // While it is busy until TW_WHILE_HELD.

// The pitch glide of nonlinear bodies. A voice has been cut before it is excited. [glides.c]
void tw_glides_wake(TwPlayer *player, const TwVoice *voice);
void tw_glide_excite(TwPlayer *player, TwVoice *voice, const TwGesture *gesture);
void tw_glides_tick(TwPlayer *player, TwVoice *voice);
double tw_voice_glide_cents(const TwPlayer *player, const TwVoice *voice, int body);

// [channels.c]
void tw_channel_init(TwChannel *channel);
void tw_play_event(TwPlayer *player, TwEvent event);
float tw_channel_gain(const TwChannel *channel);
double tw_channel_damping(const TwChannel *channel);
bool tw_voice_sustained(const TwPlayer *player, const TwVoice *voice);  // By its key, or by a pedal at all.
int tw_channel_transposition(const TwPlayer *player, int channel);

// Where a note sounds; see TwVoice. Its key is TW_NONE if there is none for it. [pitches.c]
typedef struct TwPitch {
    int note, key;
    double retuning;
} TwPitch;

TwPitch tw_pitch_of(const TwPlayer *player, int channel, int written_key);
double tw_zone_cents(const TwPlayer *player, int channel);            // What its manager's bend adds.
double tw_voice_cents(const TwPlayer *player, const TwVoice *voice);  // All of its bends, and its retuning.
void tw_count_bend(TwPlayer *player, double cents);                   // If it will be clamped.
void tw_play_tuning(TwPlayer *player, TwEvent event);

// From 0 to 1, for one of a voice's bodies. [chokes.c]
double tw_body_damping(const TwPlayer *player, const TwVoice *voice, int body);
void tw_voice_free_dampers(TwPlayer *player, TwVoice *voice, TwBodies bodies);  // As its key strikes them.
void tw_choke(TwPlayer *player, int channel, TwBodies bodies);
void tw_grab(TwPlayer *player, int channel, int written_key, int pressure);
// Fades out a note, or with TW_NONE for its key, a whole channel.
void tw_silence(TwPlayer *player, int channel, int written_key);
void tw_move_foot(TwPlayer *player, int channel, uint8_t position);

// What a new note starts with. [expression.c]
TwExpression tw_channel_expression(const TwChannel *channel);
void tw_press(TwPlayer *player, int channel, int written_key, uint8_t pressure);  // TW_NONE is every key.
void tw_express(TwPlayer *player, int channel);  // Passes its bend and turns on to the notes that are held.
TwTurns tw_voice_aim(const TwPlayer *player,
                     const TwVoice *voice);  // Where the knobs are bound, for its note.
float tw_voice_swell(const TwPlayer *player, const TwVoice *voice);  // The gain that its pressure gives it.

static inline const TwKnobs *tw_voice_knobs(const TwPlayer *player, const TwVoice *voice)
{
    return voice->has_knobs ? &voice->knobs : &player->knobs;
}

// `turn` is from -1 to 1. A knob that the preset lacks is ignored. [knobs.c]
void tw_knob_aim(TwPlayer *player, int knob, double turn);
void tw_knobs_tick(TwPlayer *player);
void tw_voice_take_knobs(TwPlayer *player, TwVoice *voice);  // As it wakes.

// For the frame at `now`, once its tick and events have been played.
static inline float tw_player_dry_gain(const TwPlayer *player)
{
    const float *dry = player->knobs.dry;
    return dry[0] + (dry[1] - dry[0]) * (float)(player->now % TW_TICK) / TW_TICK;
}

// Makes the draft a request that ends now. [requests.c]
void tw_player_finish(TwPlayer *player, int n_frames);

// Does what is due now. [ticks.c]
void tw_player_tick(TwPlayer *player);

// The input is not silent now.
void tw_player_hear(TwPlayer *player);

#define TW_STRUCK_DB 100.0    // A voice sleeps once its slowest mode has fallen this far.
#define TW_RESONANCE_DB 20.0  // How much louder than its source a fed body is taken to be.
#define TW_WAITING_DB 1.0     // Just awake.
