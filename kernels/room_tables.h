// What the tables of a TwRoomSignals hold. schemes/intake.h, outlet.h and tail.h say what is done with it.
//
// The tables are a TwRoomTables and then arrays, which it names by their offsets in bytes. The state is a
// TwDriveState for each drive and one more, a TwHighPassState for each tap, and then samples, which it names
// by their indices.
#pragma once

#include "kernels/room_signals.h"

enum {
    TW_ROOM_CHUNK = 256,                // The most frames that go through the filters together.
    TW_RING_APRON = 16,                 // A ring's first samples are repeated after its last.
    TW_SPLINE_STEPS = 4,                // The width of the cubic B-spline that resamples.
    TW_DIRECT_ECHOES = 8,               // For a delay that is not a whole number of frames.
    TW_TAIL_LINES = 16,                 // Two rounds of a Hadamard matrix of order 4 mix them.
    TW_TAIL_LANES = 2 * TW_TAIL_LINES,  // What comes round each line, and then what is fed to each.
};

// Rows that each keep the last `length` samples of a signal.
typedef struct TwSampleRing {
    int first;
    int length;  // A power of 2.
} TwSampleRing;

// A term of a sum of delayed rows.
typedef struct TwEcho {
    int row, delay;
    float gain;
} TwEcho;

// (b0 + b1 / z + b2 / z^2) / (1 + a1 / z + a2 / z^2) for each lane.
typedef struct TwTailSection {
    float b0[TW_TAIL_LANES], b1[TW_TAIL_LANES], b2[TW_TAIL_LANES], a1[TW_TAIL_LANES], a2[TW_TAIL_LANES];
} TwTailSection;

// gain (1 - 1 / z) (1 + b1 / z + 1 / z^2) / ((1 - pole / z) (1 + a1 / z + a2 / z^2))
typedef struct TwHighPass {
    double gain, pole, b1, a1, a2;
} TwHighPass;

// Sum i has the echoes from first[i] up to first[i + 1].
typedef struct TwSums {
    int first, echoes;
} TwSums;

// Signals on their way to the step rate: as frames, and as steps.
typedef struct TwDescent {
    TwSampleRing frames, steps;
} TwDescent;

typedef struct TwTail {
    TwSampleRing drives;
    TwDescent direct;   // For each tap.
    int direct_echoes;  // [n_taps][n_drives][TW_DIRECT_ECHOES], of `drives`.
    // The reverberation. Free air has no sections, and none of the rest.
    int n_sections, sections;
    TwSampleRing lines;
    int feeds;    // [TW_TAIL_LINES][n_drives], of `drives`.
    int returns;  // [TW_TAIL_LINES], of `lines`.
    int outputs;  // [n_taps][TW_TAIL_LINES], of `lines`.
    int lanes;    // Samples: [TW_ROOM_CHUNK][TW_TAIL_LANES].
    int memory;   // Samples: [n_sections][2][TW_TAIL_LANES].
} TwTail;

typedef struct TwRoomTables {
    int n_drives, n_taps, n_sources, n_samples;
    int chunk;   // In frames. No line of the tail is shorter.
    int linger;  // Frames after which a silent drive's rings hold only zeros.
    int lead;    // How far into a step the outlet interpolates at time 0, in 1 / frame_rate of it.
    TwHighPass drive_high_pass, tap_high_pass;
    int n_low_pass, low_pass;  // Echoes of row 0.
    TwDescent drives;
    TwSampleRing high_passed, drive_steps, probed, tap_steps;
    TwSums sources;  // Of `drive_steps`.
    TwSums taps;     // Of the probes, undelayed.
    bool has_tail;
    TwTail tail;
} TwRoomTables;

typedef struct TwHighPassState {
    double s0, s1, s2;
} TwHighPassState;

// The drives that are awake are chained, from the extra state at the end round to it again.
typedef struct TwDriveState {
    TwHighPassState high_pass;
    int frames_left;  // It is awake while this is above 0.
    int next;
} TwDriveState;
