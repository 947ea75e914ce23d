// One step of some rows of a field, in place.
//
// A row is dealt into n vectors so that point x is lane x / n of vector x % n. A point's neighbours are then
// the same lane of the vectors before and after it: every load is aligned, and only a row's two ends need
// their lanes rotated. What rotates in is a fixed point or padding, whose mobility is 0.
#pragma once

#include "kernels/cpu/lanes.h"

#include "kernels/schemes/solid.h"

#include <stddef.h>

typedef struct Rows {
    TwCells *moment, *velocity;  // [n_rows][n_vectors]
    TwCells *scratch;            // [SCRATCH_ROWS][n_vectors]
    const TwCells *patterns;     // [pattern][mobility, edge][n_vectors]
    const int *pattern_of_row;
    int n_rows;
    ptrdiff_t n_vectors;
} Rows;

enum {
    SCRATCH_ROWS = 3
};

// Walks along a row, giving each vector's Laplacian in x from slopes that neighbours share.
typedef struct Walk {
    TwCells here, west;
    TwCells beyond;  // What follows the last vector.
} Walk;

TW_INLINE Walk walk_start(const TwCells *row, ptrdiff_t n)
{
    return (Walk){row[0], row[0] - TW_ROTATE(row[n - 1], TW_LANES - 1), TW_ROTATE(row[0], 1)};
}

TW_INLINE TwCells walk_on(Walk *walk, TwCells next)
{
    const TwCells east = next - walk->here;
    const TwCells laplacian = tw_line_laplacian(walk->west, east);
    walk->here = next;
    walk->west = east;
    return laplacian;
}

// A row and the two beside it. Beyond a piece's first and last rows, the row stands in for its neighbour: it
// is either fixed or the rim of a halo.
typedef struct Stack {
    const TwCells *north, *row, *south;
} Stack;

TW_INLINE TwCells laplacian_at(TwSolid solid, TwCellWeights w, Stack stack, ptrdiff_t i, Walk *walk,
                               TwCells next)
{
    const TwCells here = walk->here;
    const TwCells along_row = walk_on(walk, next);
    if (solid == TW_SOLID_STRING)
        return along_row;
    return tw_surface_laplacian(w, along_row, here - stack.north[i], stack.south[i] - here);
}

// The loops peel their last vector, whose neighbour is not in memory.
#define FOR_EACH_VECTOR(n, row, walk, body)                                                                  \
    do {                                                                                                     \
        ptrdiff_t i = 0;                                                                                     \
        for (; i < (n)-1; i++) {                                                                             \
            const TwCells next = (row)[i + 1];                                                               \
            body;                                                                                            \
        }                                                                                                    \
        const TwCells next = (walk).beyond;                                                                  \
        body;                                                                                                \
    } while (0)

TW_INLINE void stress_row(TwSolid solid, TwCellWeights w, Rows rows, int y, TwCells *stress)
{
    const ptrdiff_t n = rows.n_vectors;
    const TwCells *row = rows.velocity + y * n;
    const Stack velocity = {y > 0 ? row - n : row, row, y < rows.n_rows - 1 ? row + n : row};
    const TwCells *edge = rows.patterns + (2 * rows.pattern_of_row[y] + 1) * n;
    TwCells *moment = rows.moment + y * n;
    Walk walk = walk_start(row, n);
    FOR_EACH_VECTOR(n, row, walk, {
        const TwCells v = walk.here;
        const TwCells m =
            tw_next_moment(solid, w, moment[i], v, edge[i], laplacian_at(solid, w, velocity, i, &walk, next));
        moment[i] = m;
        stress[i] = tw_stress(w, m, v);
    });
}

TW_INLINE void velocity_row(TwSolid solid, bool curved, TwCellWeights w, Rows rows, int y, Stack stress)
{
    const ptrdiff_t n = rows.n_vectors;
    const TwCells *mobility = rows.patterns + 2 * rows.pattern_of_row[y] * n, *edge = mobility + n;
    TwCells *velocity = rows.velocity + y * n;
    Walk walk = walk_start(stress.row, n);
    FOR_EACH_VECTOR(n, stress.row, walk, {
        const TwCells p = walk.here;
        const TwCells laplacian = laplacian_at(solid, w, stress, i, &walk, next);
        velocity[i] = tw_next_velocity(w, velocity[i], mobility[i],
                                       curved ? tw_curved_laplacian(laplacian, edge[i], p) : laplacian);
    });
}

// Stress runs a row ahead of velocity, so it sees only old velocities. `solid` and `curved` are constants.
TW_INLINE void sweep(TwSolid solid, bool curved, TwCellWeights w, Rows rows)
{
    TwCells *north = rows.scratch, *row = north + rows.n_vectors, *south = row + rows.n_vectors;
    if (solid == TW_SOLID_STRING) {
        stress_row(solid, w, rows, 0, north);
        velocity_row(solid, curved, w, rows, 0, (Stack){north, north, north});
        return;
    }
    stress_row(solid, w, rows, 0, north);
    stress_row(solid, w, rows, 1, row);
    for (int y = 1; y < rows.n_rows - 1; y++) {
        stress_row(solid, w, rows, y + 1, south);
        velocity_row(solid, curved, w, rows, y, (Stack){north, row, south});
        TwCells *oldest = north;
        north = row;
        row = south;
        south = oldest;
    }
}
