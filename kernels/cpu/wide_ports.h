// The ports of a string or bar that have more points than it has vectors, as all those of a free bar do.
// Their weights are dealt like the row itself, with 0 elsewhere, so that they act on whole vectors.
#pragma once

#include "kernels/cpu/lanes.h"
#include "kernels/tables.h"

#include <string.h>

typedef struct WideWeights {
    TwCells read, push;
} WideWeights;

typedef struct WidePorts {
    WideWeights *weights;  // n_vectors for each wide port.
    int *starts;           // In those, for each port of the grid; TW_NONE if it is narrow. NULL if all are.
} WidePorts;

// `columns` says where each point is in the row. After a failure too, it must be released.
static bool wide_ports_init(WidePorts *wide, const TwGrid *grid, int n_vectors, const int *columns)
{
    const int n_ports = tw_count_ports(grid);
    size_t n_weights = 0;
    for (int p = 0; p < n_ports && grid->solid == TW_SOLID_STRING; p++)
        n_weights += grid->ports[p].width > n_vectors ? (size_t)n_vectors : 0;
    if (n_weights == 0)
        return true;
    wide->weights = (WideWeights *)tw_cells_new(2 * n_weights);
    wide->starts = calloc((size_t)n_ports, sizeof *wide->starts);
    if (!wide->weights || !wide->starts)
        return false;
    memset(wide->weights, 0, n_weights * sizeof *wide->weights);
    for (int p = 0, start = 0; p < n_ports; p++) {
        const TwPort *port = &grid->ports[p];
        wide->starts[p] = port->width > n_vectors ? start : TW_NONE;
        if (wide->starts[p] == TW_NONE)
            continue;
        for (int x = 0; x < port->width; x++) {
            const int place = columns[port->x + x];
            WideWeights *weights = &wide->weights[start + place / TW_LANES];
            ((TwReal *)&weights->read)[place % TW_LANES] = port->read[x];
            ((TwReal *)&weights->push)[place % TW_LANES] = port->push[x];
        }
        start += n_vectors;
    }
    return true;
}

static void wide_ports_release(WidePorts *wide)
{
    free(wide->weights);
    free(wide->starts);
}

// NULL if that port is narrow.
static const WideWeights *wide_weights(const WidePorts *wide, int port)
{
    return wide->starts && wide->starts[port] != TW_NONE ? wide->weights + wide->starts[port] : NULL;
}

TW_INLINE TwReal read_wide(const WideWeights *weights, const TwCells *row, ptrdiff_t n_vectors)
{
    TwCells sum = weights[0].read * row[0];
    for (ptrdiff_t i = 1; i < n_vectors; i++)
        sum = tw_cells_fma(weights[i].read, row[i], sum);
    return tw_sum_lanes(sum);
}

TW_INLINE void push_wide(const WideWeights *weights, TwCells *row, ptrdiff_t n_vectors, TwReal velocity)
{
    for (ptrdiff_t i = 0; i < n_vectors; i++)
        row[i] += weights[i].push * velocity;
}
