// One step of some rows of a sheet, in place. Rows are dealt as in rows.h.
// The first row is an even one.
#pragma once

#include "kernels/cpu/cascade.h"
#include "kernels/cpu/sweep.h"

// A TwRecoil, summed over the forces of a step.
typedef struct Recoil {
    TwReal level, by_column, by_row;
    int first_row;  // Of the piece, in the grid.
} Recoil;

// Velocity along a row, with its slopes to the west and south.
typedef struct Slopes {
    TwCells here, west, down;
} Slopes;

TW_INLINE Slopes bend_vector(TwCellWeights w, SheetRow row, ptrdiff_t i, Slopes at, TwCells north,
                             TwCells next, TwCells next_south)
{
    const Slopes on = {next, next - at.here, next_south - next};
    const TwMoments moments =
        tw_next_moments(w, (TwMoments){row.xx[i], row.yy[i], row.twist[i]},
                        (TwMoments){on.west - at.west, at.down - (at.here - north), on.down - at.down},
                        (TwMoments){table_at(row, TW_TABLE_XX, i), table_at(row, TW_TABLE_YY, i),
                                    table_at(row, TW_TABLE_TWIST, i)},
                        table_at(row, TW_TABLE_CROSS, i));
    row.xx[i] = moments.xx;
    row.yy[i] = moments.yy;
    row.twist[i] = moments.twist;
    return on;
}

// Beyond a piece's first and last rows, the row stands in for its neighbour.
TW_INLINE void bend_row(const Surface *sheet, int y)
{
    const TwCellWeights w = tw_cell_weights(sheet->weights);
    const SheetRow row = sheet_row(sheet->rows, y);
    const TwCells *v = row.velocity, *north = y > 0 ? v - sheet->rows.pitch : v,
                  *south = y + 1 < sheet->rows.n_rows ? v + sheet->rows.pitch : v;
    const ptrdiff_t end = row.n - 1;
    const TwCells beyond = after_last(v[0]), south_beyond = after_last(south[0]);
    Slopes at = {v[0], v[0] - before_first(v[end]), south[0] - v[0]};
    for (ptrdiff_t i = 0; i < end; i++)
        at = bend_vector(w, row, i, at, north[i], v[i + 1], south[i + 1]);
    bend_vector(w, row, end, at, north[end], beyond, south_beyond);
}

// An even row and the next, on their way to new velocities.
typedef struct Pair {
    TwCellWeights w;
    SheetRow rows[3];  // With the one below.
    TwCells *shears;   // They come in as those to the pair's north, and leave as those to its south.
    TwCells west[2], twist_west[2], last_shear[2];
} Pair;

// Of one vector in each row.
TW_INLINE void find_gains(Pair *pair, ptrdiff_t i, bool last, TwCells gains[2])
{
    TwCells north = pair->shears[i];
    BOTH (r) {
        const SheetRow row = pair->rows[r], below = pair->rows[r + 1];
        const TwCells v = row.velocity[i], twist = row.twist[i];
        const TwCells east = last ? pair->last_shear[r]
                                  : tw_east_shear(pair->w, table_at(row, TW_TABLE_EAST, i),
                                                  row.velocity[i + 1] - v, row.xx[i], row.xx[i + 1]);
        const TwCells south =
            below.yy[i] + tw_south_shear_part(pair->w, table_at(row, TW_TABLE_SOUTH, i),
                                              below.velocity[i] - v, row.yy[i], twist, pair->twist_west[r]);
        gains[r] =
            tw_sheet_gain(pair->w, v, table_at(row, TW_TABLE_MOBILITY, i), pair->west[r], east, north, south);
        north = south;
        pair->west[r] = east;
        pair->twist_west[r] = twist;
    }
    pair->shears[i] = north;
}

TW_INLINE void move_column(Pair *pair, ptrdiff_t i, bool last, TwCells *kept)
{
    TwCells gains[2];
    find_gains(pair, i, last, gains);
    BOTH (r) {
        if (kept)
            kept[2 * i + r] = gains[r];
        else
            pair->rows[r].velocity[i] += gains[r];
    }
}

// The gains go to `kept`, by columns, or without it straight to the velocities.
TW_INLINE void move_pair(const Surface *sheet, int y, TwCells *shears, TwCells *kept)
{
    const Rows rows = sheet->rows;
    Pair pair = {.w = tw_cell_weights(sheet->weights),
                 .rows = {sheet_row(rows, y), sheet_row(rows, y + 1),
                          sheet_row(rows, tw_min(y + 2, rows.n_rows - 1))}};
    pair.shears = shears;
    const ptrdiff_t end = rows.n_vectors - 1;
    BOTH (r) {
        const SheetRow row = pair.rows[r];
        pair.last_shear[r] = tw_east_shear(pair.w, table_at(row, TW_TABLE_EAST, end),
                                           after_last(row.velocity[0]) - row.velocity[end], row.xx[end],
                                           after_last(row.xx[0]));
        pair.west[r] = before_first(pair.last_shear[r]);
        pair.twist_west[r] = before_first(row.twist[end]);
    }
    for (ptrdiff_t i = 0; i < end; i++)
        move_column(&pair, i, false, kept);
    move_column(&pair, end, true, kept);
}

// Each is a function of its own, so that its loop has the registers to itself.
static __attribute__((noinline)) void bend_sheet_rows(const Surface *sheet, int y, int end)
{
    for (; y < tw_min(end, sheet->rows.n_rows); y++)
        bend_row(sheet, y);
}

static __attribute__((noinline)) void move_plain_pair(const Surface *sheet, int y, TwCells *shears)
{
    move_pair(sheet, y, shears, NULL);
}

static __attribute__((noinline, nonnull)) void find_pair_gains(const Surface *sheet, int y, TwCells *shears,
                                                               TwCells *gains)
{
    move_pair(sheet, y, shears, gains);
}

// From here on, `gains` are those of the pair at row `y`, by columns.
TW_INLINE void hold_pair(Rows rows, int y, Recoil recoil, TwCells *gains)
{
    BOTH (r) {
        const SheetRow row = sheet_row(rows, y + r);
        const TwReal in_row = recoil.level + recoil.by_row * (TwReal)(recoil.first_row + y + r);
        for (ptrdiff_t i = 0; i < row.n; i++)
            gains[2 * i + r] = tw_held_gain(gains[2 * i + r], table_at(row, TW_TABLE_EDGE, i),
                                            table_at(row, TW_TABLE_COLUMN, i), in_row, recoil.by_column);
    }
}

TW_INLINE void cascade_pair(Rows rows, int y, TwCells cascade, const TwCells *gains)
{
    const Blocks blocks = {{sheet_row(rows, y), sheet_row(rows, y + 1)}, gains, cascade};
    if (rows.n_vectors % 2 == 0)
        cascade_even(&blocks);
    else
        cascade_odd(&blocks);
}

TW_INLINE void add_gains(Rows rows, int y, const TwCells *gains)
{
    BOTH (r)
        for (ptrdiff_t i = 0; i < rows.n_vectors; i++)
            rows.velocity[(y + r) * rows.pitch + i] += gains[2 * i + r];
}

// Starts a step at an even row. The step keeps one row of its own in `shears`.
static void sheet_begin(const Surface *sheet, int first, TwCells *shears)
{
    for (ptrdiff_t i = 0; i < sheet->rows.n_vectors; i++)
        shears[i] = tw_cells(0);
    bend_sheet_rows(sheet, first, first + 1);
}

// As surface_sweep(), but by pairs of rows, for which `gains` has room. A last row without a partner is
// fixed, or the rim of a halo, so its velocity can stay.
static void sheet_sweep(const Surface *sheet, int y, int end, const Recoil *recoil, TwCells *shears,
                        TwCells *gains)
{
    const bool held = recoil->level != 0 || recoil->by_column != 0 || recoil->by_row != 0;
    const float cascade = sheet->weights.cascade;
    for (; y + 1 < end; y += 2) {
        bend_sheet_rows(sheet, y + 1, y + 3);
        if (!held && !(cascade > 0)) {
            move_plain_pair(sheet, y, shears);
            continue;
        }
        find_pair_gains(sheet, y, shears, gains);
        if (held)
            hold_pair(sheet->rows, y, *recoil, gains);
        if (cascade > 0)
            cascade_pair(sheet->rows, y, tw_cells(cascade), gains);
        else
            add_gains(sheet->rows, y, gains);
    }
}
