// One step of some vectors in one plane of a room, or in a stack of planes with walls in the same places.
// Those share their loads, their slopes and the reading of the chart.
#pragma once

#include "kernels/cpu/air/chart.h"
#include "kernels/cpu/part.h"

#include "kernels/schemes/air.h"

#include <string.h>

enum {
    STACK_PLANES = 2,
    FILLS_LINE = sizeof(TwCells) == 64,  // Whether a vector is a whole line of the cache.
    VECTORS_AHEAD = 4,
};

typedef struct Storey {
    TwCells here, west;  // In a dealt row: the coming vector's pressure, and the slope before it.
    const TwCells *pressure;
    TwCells *next, *change;
    TwCells *states;  // Of the coming stretch's branches.
} Storey;

typedef struct Layer {
    TwAirWeights w;
    const TwCells *below, *above;
    Storey *storeys;
    ptrdiff_t plane_stretches;
    ptrdiff_t pitch;
    const TwChart *chart;
    const TwReal *sources;  // At this step.
    ptrdiff_t source_stride;
    const TwCells *patterns;
    const TwBranch *branches;
    int n_branches;
    bool dealt, branched, pushed;  // Constants. The last allows for sources.
    int height;                    // A constant too.
} Layer;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define EACH_STOREY(z, layer) TW_UNROLLED for (int z = 0; z < (layer)->height; z++)

TW_INLINE TwCells load_cells(const TwReal *cells)
{
    TwCells loaded;
    memcpy(&loaded, cells, sizeof loaded);
    return loaded;
}

// The slope after a cell minus the slope before it. In this form both loads fold into their subtractions.
TW_INLINE TwCells bend(TwCells before, TwCells here, TwCells after)
{
    return -((here - after) + (here - before));
}

TW_INLINE TwCells bend_across(const TwCells *vector, TwCells here, ptrdiff_t distance)
{
    const TwReal *cells = (const TwReal *)vector;
    return bend(load_cells(cells - distance), here, load_cells(cells + distance));
}

// Where every unaligned load would straddle two lines of the cache, sliding is quicker.
TW_INLINE TwCells bend_along(const TwCells *vector, TwCells here)
{
    if (!FILLS_LINE)
        return bend_across(vector, here, 1);
    return bend(TW_SLIDE(vector[-1], here, TW_LANES - 1), here, TW_SLIDE(here, vector[1], 1));
}

// Moves on along a dealt row.
TW_INLINE TwCells dealt_bend(const Layer *layer, Storey *storey, ptrdiff_t i, bool last)
{
    const TwCells here = storey->here, west = storey->west;
    if (last)
        storey->here = TW_SLIDE(storey->pressure[i + 1 - layer->pitch / TW_LANES], tw_cells(0), 1);
    else
        storey->here = storey->pressure[i + 1];
    storey->west = storey->here - here;
    return storey->west - west;
}

TW_INLINE TwCells source_push(const Layer *layer, const TwStretch *stretch)
{
    const TwChart *chart = layer->chart;
    const TwCell *sources = chart->room->sources;
    const int z = sources[stretch->source].z, first = stretch->first * TW_LANES;
    const int last_row = (first + TW_LANES - 1) / chart->pitch;
    TwReal lanes[TW_LANES] = {0};
    for (int s = stretch->source; s < chart->room->n_sources && sources[s].z == z && sources[s].y <= last_row;
         s++) {
        const int lane = tw_chart_place(chart, sources[s]) - first;
        if (lane >= 0 && lane < TW_LANES)
            lanes[lane] = layer->sources[s * layer->source_stride];
    }
    return load_cells(lanes);
}

typedef struct Kick {
    TwCells mobility, kick;
} Kick;

TW_INLINE Kick kick_of(const Layer *layer, Storey *storey, const TwStretch *stretch, TwCells p, TwCells v)
{
    const int n_branches = layer->branched ? layer->n_branches : 0;
    const TwCells *pattern = layer->patterns + (ptrdiff_t)stretch->pattern * (TW_FIRST_BRANCH + n_branches);
    TwCells push = tw_cells(0);
    if (layer->pushed && __builtin_expect(stretch->source != TW_NONE, 0))
        push = source_push(layer, stretch);
    for (int m = 0; m < n_branches; m++, storey->states += 2) {
        TwCells band = storey->states[0], low = storey->states[1];
        push = tw_branch_push(push, pattern[TW_FIRST_BRANCH + m],
                              tw_branch_step(layer->branches[m], v, &band, &low));
        storey->states[0] = band;
        storey->states[1] = low;
    }
    const TwCells mobility = pattern[TW_MOBILITY];
    return (Kick){mobility, tw_wall_kick(mobility, pattern[TW_EDGE], pattern[TW_DRAG], p, v, push)};
}

TW_INLINE TwCells pressure_at(const Layer *layer, int z, ptrdiff_t i)
{
    return layer->dealt ? layer->storeys[z].here : layer->storeys[z].pressure[i];
}

// Stores wait for their lines, most of all where a plane is about a page long, and so do unaligned loads.
// With narrower vectors, fetching costs more than it gains.
TW_INLINE void fetch_ahead(const Layer *layer, int z, ptrdiff_t i)
{
    if (!FILLS_LINE)
        return;
    const Storey *storey = &layer->storeys[z];
    __builtin_prefetch(storey->next + i);
    __builtin_prefetch(storey->change + i);
    if (layer->dealt)
        return;
    __builtin_prefetch((const TwReal *)(storey->pressure + i) + layer->pitch);
    if (z == 0)
        __builtin_prefetch(layer->below + i);
    if (z + 1 == layer->height)
        __builtin_prefetch(layer->above + i);
}

// `walled` says whether the vector is the first of `stretch`, and `last` whether it ends a dealt row. Both
// are constants.
TW_INLINE void step_vector(const Layer *layer, ptrdiff_t i, const TwStretch *stretch, bool walled, bool last)
{
    TwCells here = pressure_at(layer, 0, i), down = here - layer->below[i];
    EACH_STOREY (z, layer) {
        Storey *storey = &layer->storeys[z];
        fetch_ahead(layer, z, i + VECTORS_AHEAD);
        TwCells p = here, v = storey->change[i];
        Kick wall = {0};
        if (walled)  // First, as it takes the longest.
            wall = kick_of(layer, storey, stretch + z * layer->plane_stretches, p, v);
        here = z + 1 < layer->height ? pressure_at(layer, z + 1, i) : layer->above[i];
        const TwCells up = here - p, bend_x = layer->dealt ? dealt_bend(layer, storey, i, last)
                                                           : bend_along(storey->pressure + i, p);
        TwCells pull =
            tw_air_pull(layer->w, bend_x, bend_across(storey->pressure + i, p, layer->pitch), up - down, v);
        if (walled)
            pull = tw_kicked_pull(pull, wall.mobility, wall.kick);
        tw_air_advance(layer->w, pull, &p, &v);
        storey->next[i] = p;
        storey->change[i] = v;
        down = up;
    }
}

TW_INLINE void step_open(const Layer *layer, ptrdiff_t first, ptrdiff_t end)
{
    for (ptrdiff_t i = first; i < end; i++)
        step_vector(layer, i, NULL, false, false);
}

// Solids are not computed, but the ring leaves other cells' pressures in them.
TW_INLINE void hush(const Layer *layer, ptrdiff_t first, ptrdiff_t end)
{
    for (ptrdiff_t i = first; i < end; i++)
        EACH_STOREY (z, layer)
            ((volatile TwCells *)layer->storeys[z].next)[i] =
                tw_cells(0);  // A call to memset would spill the registers.
}

// Whole rows.
TW_INLINE void step_dealt(const Layer *layer, const TwStretch *stretch, ptrdiff_t first, ptrdiff_t end)
{
    for (ptrdiff_t i = first; i < end; i++) {
        const ptrdiff_t last = i + layer->pitch / TW_LANES - 1;
        EACH_STOREY (z, layer) {
            Storey *storey = &layer->storeys[z];
            storey->here = storey->pressure[i];
            storey->west = storey->here - TW_SLIDE(tw_cells(0), storey->pressure[last], TW_LANES - 1);
        }
        for (; i < last; i++) {
            if (i == stretch->first)
                step_vector(layer, i, stretch++, true, false);
            else
                step_vector(layer, i, NULL, false, false);
        }
        step_vector(layer, i, stretch++, true, true);
    }
}

// The stretches up to `after` start from vector `first` on, and before `end`.
TW_INLINE void step_in_order(const Layer *layer, const TwStretch *stretch, const TwStretch *after,
                             ptrdiff_t first, ptrdiff_t end)
{
    ptrdiff_t wall = stretch < after ? stretch->first : end, open_end = first;
    for (ptrdiff_t i = first; i < end; i++) {
        if (i < open_end) {
            step_vector(layer, i, NULL, false, false);
        } else if (i == wall) {
            step_vector(layer, i, stretch, true, false);
            open_end = stretch++->end;
            wall = stretch < after ? stretch->first : end;
        } else {
            hush(layer, i, i + 1);
        }
    }
}
