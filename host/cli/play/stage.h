// What the audio callback does, free of any device: it merges the song with live events, runs the deck, and
// feeds the recording and the meters. It never allocates, locks or waits.
#pragma once

#include "host/cli/live/times.h"
#include "host/cli/play/inbox.h"
#include "host/cli/play/tapes.h"
#include "host/common/deck.h"

enum {
    BLOCK_ARRIVALS = 1024  // More than these wait for the next block.
};

// What it points to outlives the stage.
typedef struct StagePlan {
    int rate, block, n_programs;
    int n_input_channels;  // Of the input file if the tapes have one, and otherwise of the device.
    uint64_t n_frames;     // The exact length, or 0.
    bool ends_in_silence;  // Once the performance and the input file are over.
    const Performance *performance;
    Inbox *inbox;
    Tapes *tapes;
} StagePlan;

// The audio thread raises the peaks and the load, and a reader exchanges them for 0. It alone writes the
// rest.
typedef struct Meters {
    _Atomic float peak[2], load;
    _Atomic float controls[PRESET_KNOBS];
    atomic_int voices;
    _Atomic uint64_t n_frames, n_misses;
} Meters;

typedef struct Stage {
    StagePlan plan;
    Deck deck;
    Meters meters;
    atomic_int slack;         // Set by the main thread: see frame_clock_observe().
    atomic_bool is_stopping;  // Set by the main thread: fade out and finish.
    atomic_bool is_finished;  // Set by the audio thread, which from then on gives silence.
    // The rest is the audio thread's, until it has stopped.
    Times times;
    bool is_tail_cut;
    uint64_t frame;
    uint64_t input_end;    // The end of the latest block that the input file reached.
    uint64_t fade_start;   // Of the last fade. UINT64_MAX until it is known.
    uint64_t late_before;  // The late blocks of engines that no longer play.
    Performance song;      // With events of its own, since taking them writes to them.
    FrameClock clock;
    TwTunings *tunings;
    Desk desk;
    Arrival arrivals[BLOCK_ARRIVALS];
    Arrival deferred[BLOCK_ARRIVALS];  // For a program that does not play yet.
    size_t n_deferred;
    uint64_t defer_until;
    TwEvent *events;
    float *file_input;
} Stage;

// Program 0 must have an engine on the deck before the first block. [setup]
TwStatus stage_new(const StagePlan *plan, Stage **stage, TwError *error);

// Takes NULL too. [setup]
void stage_free(Stage *stage);

// A TwAudioCallback for a Stage, of 1 to `block` frames. [audio]
void stage_process(void *user, const float *input, float *stereo, size_t n_frames, double now_s);
