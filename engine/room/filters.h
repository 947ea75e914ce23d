// The filters of a room's signals. Frequencies here are in cycles for each sample.
#pragma once

#include "kernels/room_tables.h"

// The `valid` of the next three. A grid too coarse for any audible sound still gets filters of bounded
// length.
double tw_passed_band(double valid_hz, int rate);

// The delay of the low-pass, in steps. It has twice as many echoes, and one.
int tw_low_pass_delay(double valid);

// Linear in phase. With the spline that resamples, it is flat up to `valid`, and 40 dB down from 2.3 times
// that.
void tw_design_low_pass(double valid, TwEcho *echoes);

// Where the intake and the outlet together pass half the power.
double tw_low_pass_crossover(double valid);

// Butterworth's, with two of its zeros moved to a notch far below the corner.
TwHighPass tw_design_high_pass(double corner, double notch);

// TW_DIRECT_ECHOES of them, for any delay that is not negative.
void tw_design_delay(double delay, double gain, int row, TwEcho *echoes);

// As in a TwTailSection.
typedef struct TwBiquad {
    double b0, b1, b2, a1, a2;
} TwBiquad;

// One of the sections of a Butterworth high-pass.
TwBiquad tw_high_pass_section(double corner, int section, int n_sections);

// Rises or falls without overshoot, from 0 dB to gain_db, and is halfway at the corner.
TwBiquad tw_high_shelf(double corner, double gain_db);

double tw_cascade_db(const TwBiquad *sections, int n_sections, double frequency);
