// Everything that `tautwave play` holds. play.c opens and closes it, show_loop.c runs it and show_report.c
// tells of it, all in the main thread.
#pragma once

#include "audio_io/audio_stream.h"
#include "host/cli/play/midi_in.h"
#include "host/cli/play/osc_in.h"
#include "host/cli/play/programs.h"
#include "host/cli/play/stage.h"
#include "host/cli/player.h"

enum {
    SETUP_TEXT = 512
};

typedef struct Show {
    Options options;  // With the rate filled in.
    TwAudioConfig audio;
    TwAudioStream *stream;
    Programs programs;
    Player cues;  // Only its performance and input.
    Inbox *inbox;
    MidiIn *midi;
    OscIn osc;
    Tapes tapes;
    Stage *stage;
} Show;

// Plays until the sound is over or the user stops it. The audio thread has left the stage when it returns.
TwStatus show_loop(Show *show, TwError *error);

// One line: the device, back end, block and latency.
void show_describe(const Show *show, char text[static SETUP_TEXT]);

// Warns if the block is longer than the device's fixed period, which may be 0.
void show_check_block(const Show *show, int fixed_period, Terminal *terminal);

// Says what is about to play and how late it will sound.
void show_say_start(const Show *show);

// Frees the engines, whose counters it needs; then says what went wrong on the way, and prints the report.
void show_report(Show *show);
