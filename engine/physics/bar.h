// A bar: the string's scheme without tension, with any ends, and with a thickness that may vary along it.
//
// A fixed end lies on a point of the grid, and a free one half a cell beyond the last point that moves.
#pragma once

#include "engine/preset/preset.h"

enum {
    TW_MAX_BAR_CELLS = 254,        // A port may cover them all.
    TW_CONTINUOUS_BAR_CELLS = 64,  // Its lowest modes are within a few cents of the continuous bar's.
    TW_MAX_OVERTONES = 3,
    TW_CUT_MODES = TW_MAX_OVERTONES + 1,
    TW_CUT_TERMS = 4,
};

// A thickness that varies as exp(tanh(sum of terms[j] cos(2 pi (j + 1) x))), with x from 0 to 1.
typedef struct TwUndercut {
    double terms[TW_CUT_TERMS];
    double thickest;  // The most that the formula gives.
} TwUndercut;

typedef struct TwBar {
    TwEdges ends[2];
    int n_overtones;
    double overtones[TW_MAX_OVERTONES];  // What the cut is to give, over the lowest mode,
    double tuned_hz;                     // at this pitch.
    TwUndercut first_cut;                // For the continuous bar.
    TwUndercut cut;                      // For the grid.
    double exact;                        // The continuous lowest mode's q times the square of the length.
    double bulk;                         // The mean thickness over the greatest.
    double highest;                      // The grid's top mode's q.
} TwBar;

static inline int tw_bar_free_ends(const TwBar *bar)
{
    return (bar->ends[0] == TW_EDGES_FREE) + (bar->ends[1] == TW_EDGES_FREE);
}

// Whether they have the same continuous bar, but for its scale.
static inline bool tw_bars_alike(const TwBar *a, const TwBar *b)
{
    bool alike = a->ends[0] == b->ends[0] && a->ends[1] == b->ends[1] && a->n_overtones == b->n_overtones;
    for (int i = 0; i < a->n_overtones; i++)
        alike &= a->overtones[i] == b->overtones[i];
    return alike;
}

// Its length in cells.
static inline double tw_bar_intervals(const TwBar *bar, int cells)
{
    return cells + 1 - 0.5 * tw_bar_free_ends(bar);
}

// The point, which need not be whole, at a fraction of its length.
static inline double tw_bar_point_at(const TwBar *bar, int cells, double fraction)
{
    return 0.5 * (bar->ends[0] == TW_EDGES_FREE) + fraction * tw_bar_intervals(bar, cells);
}

// At a point, over the greatest. It is 0 where nothing moves.
double tw_bar_mass(const TwBar *bar, int cells, int point);

// A point's `edge` in kernels/schemes/solid.h.
double tw_bar_rigidity(const TwBar *bar, int cells, int point);

// The lowest modes that bend it, as values of q, rising. Returns how many: at most n_modes and TW_MAX_MODES.
int tw_bar_modes(const TwBar *bar, int cells, int n_modes, double *q);

// The same sooner, for up to TW_CUT_TERMS bars that differ only in their cuts, and up to TW_CUT_MODES modes.
// `q` holds those of a bar much like each. A guess of 0 is none.
int tw_bar_modes_near(const TwBar *bars, int n_bars, int cells, int n_modes, double q[][TW_CUT_MODES]);

double tw_bar_top_mode(const TwBar *bar, int cells);

// Takes rigid motion out of weights for points 1 to `cells` of a bar with two free ends. Then they neither
// read it nor cause it.
void tw_bar_hold(const TwBar *bar, int cells, float *weights);
