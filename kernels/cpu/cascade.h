// The cascade's blocks in an even row of a sheet and the next. Each lane of a vector solves one block.
#pragma once

#include "kernels/cpu/sheet_row.h"
#include "kernels/schemes/sheet.h"

typedef struct Blocks {
    SheetRow rows[2];
    const TwCells *gains;  // Of the linear step, by columns.
    TwCells cascade;
} Blocks;

// The west or east side of a block, from north to south.
typedef struct Side {
    TwCells velocity[2], mobility[2], gain[2];
} Side;

TW_INLINE Side side_at(const Blocks *blocks, ptrdiff_t i)
{
    Side side;
    BOTH (r) {
        side.velocity[r] = blocks->rows[r].velocity[i];
        side.mobility[r] = table_at(blocks->rows[r], TW_TABLE_MOBILITY, i);
        side.gain[r] = blocks->gains[2 * i + r];
    }
    return side;
}

TW_INLINE Side weave_sides(Side even, Side odd)
{
    BOTH (r) {
        even.velocity[r] = tw_weave(even.velocity[r], odd.velocity[r]);
        even.mobility[r] = tw_weave(even.mobility[r], odd.mobility[r]);
        even.gain[r] = tw_weave(even.gain[r], odd.gain[r]);
    }
    return even;
}

TW_INLINE Side swap_side(Side side)
{
    BOTH (r) {
        side.velocity[r] = tw_swap_pairs(side.velocity[r]);
        side.mobility[r] = tw_swap_pairs(side.mobility[r]);
        side.gain[r] = tw_swap_pairs(side.gain[r]);
    }
    return side;
}

// Of the blocks whose west side is vector `i`.
TW_INLINE TwCells strength_at(const Blocks *blocks, ptrdiff_t i)
{
    return table_at(blocks->rows[0], TW_TABLE_CASCADE, i);
}

// Advances the sides' velocities. A block is its own mirror image, so either side may be the west one. Each
// row keeps the rise of one diagonal, in vector `i`.
TW_INLINE void step_block(const Blocks *blocks, ptrdiff_t i, TwCells strength, Side sides[2])
{
    TwCells rise[2];
    TwDiagonal mobility[2], gain[2];
    BOTH (d) {
        const Side *top = &sides[d], *bottom = &sides[1 - d];
        mobility[d] = (TwDiagonal){top->mobility[0], bottom->mobility[1]};
        gain[d] = (TwDiagonal){top->gain[0], bottom->gain[1]};
        rise[d] = tw_next_rise(blocks->rows[d].rises[i], (TwDiagonal){top->velocity[0], bottom->velocity[1]});
    }
    tw_cascade(blocks->cascade * strength, rise, mobility, gain);
    BOTH (d) {
        blocks->rows[d].rises[i] = rise[d];
        sides[d].velocity[0] += gain[d].north;
        sides[1 - d].velocity[1] += gain[d].south;
    }
}

// With an even number of vectors, every lane starts at a block's west side.
TW_INLINE void cascade_even(const Blocks *blocks)
{
    for (ptrdiff_t i = 0; i < blocks->rows[0].n; i += 2) {
        Side sides[2] = {side_at(blocks, i), side_at(blocks, i + 1)};
        step_block(blocks, i, strength_at(blocks, i), sides);
        BOTH (r) {
            blocks->rows[r].velocity[i] = sides[0].velocity[r];
            blocks->rows[r].velocity[i + 1] = sides[1].velocity[r];
        }
    }
}

// With an odd number, a block joins the end of each even lane to the start of the next lane. After that, an
// odd vector shares its blocks with the vector before it in even lanes, and the one after it in odd lanes.
TW_INLINE void cascade_odd(const Blocks *blocks)
{
    const ptrdiff_t end = blocks->rows[0].n - 1;
    Side joint[2] = {side_at(blocks, end), swap_side(side_at(blocks, 0))};
    step_block(blocks, end, strength_at(blocks, end), joint);
    TwCells odd_lanes[2] = {tw_swap_pairs(joint[1].velocity[0]), tw_swap_pairs(joint[1].velocity[1])};
    for (ptrdiff_t i = 0; i < end; i += 2) {
        Side sides[2] = {weave_sides(side_at(blocks, i), side_at(blocks, i + 2)), side_at(blocks, i + 1)};
        step_block(blocks, i, tw_weave(strength_at(blocks, i), strength_at(blocks, i + 1)), sides);
        BOTH (r) {
            blocks->rows[r].velocity[i] = tw_weave(sides[0].velocity[r], odd_lanes[r]);
            blocks->rows[r].velocity[i + 1] = sides[1].velocity[r];
            odd_lanes[r] = sides[0].velocity[r];
        }
    }
    BOTH (r)
        blocks->rows[r].velocity[end] = tw_weave(joint[0].velocity[r], odd_lanes[r]);
}
