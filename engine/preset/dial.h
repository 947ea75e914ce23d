// What the knobs do to one of a preset's values.
#pragma once

#include "engine/preset/preset.h"

// Bit i is control i.
typedef unsigned TwKnobSet;

// Where each knob stands, from -1 to 1. At 0 it changes nothing.
typedef struct TwTurns {
    double of[TW_MAX_CONTROLS];
} TwTurns;

// All of the targets that name one value.
typedef struct TwDial {
    TwKnobSet knobs;
    double ends[TW_MAX_CONTROLS][2];
    bool adds;
    double min, max;
} TwDial;

// Those of one part. A value that no knob moves has NULL, which every function here takes.
typedef struct TwDials {
    const TwDial *of[TW_N_VALUES];
    TwKnobSet knobs;
} TwDials;

typedef struct TwRange {
    double low, high;
} TwRange;

// What the knobs together add, or multiply by.
double tw_dial_amount(const TwDial *dial, const TwTurns *turns);

// The least and the most that this can be. The dial is not NULL.
TwRange tw_dial_amounts(const TwDial *dial);

// A value moved by an amount, within what the preset could have said. A missing loss stays missing.
double tw_dial_apply(const TwDial *dial, double amount, double value);

// Exactly `value` while the knobs are at rest.
static inline double tw_dial_turn(const TwDial *dial, const TwTurns *turns, double value)
{
    return dial ? tw_dial_apply(dial, tw_dial_amount(dial, turns), value) : value;
}

// The factor by which the knobs change a gain in decibels.
double tw_dial_gain(const TwDial *dial, const TwTurns *turns, double gain_db);
