// One step of a sheet: a plate with any outline and edges, a grain, and the cascade of a gong.
//
// A point keeps its velocity v, its two bending moments, and the twisting moment of the square whose
// north-west corner it is. With plain differences of u for curvatures, the energy of bending is stiffness / 2
// times
//
//     sum over points of (xx u_xx^2 + yy u_yy^2 + 2 cross u_xx u_yy) + sum over squares of twist u_xy^2
//
// and the force is minus its gradient: differences, weights, and the transposed differences. So the operator
// is symmetric for any tables, and a free edge needs no condition of its own. Viscosity acts along the links
// between points, of which a free edge has none to the ground. The stability bound is that of solid.h.
//
// The cascade is an energy of `cascade` Q^2 / 2 on blocks of 2 x 2 points that start at even places, where Q
// is half the sum of the squares of u's differences along the two diagonals. Blocks share no point, so each
// solves its own implicit step, which keeps the total energy.
//
// The step takes Q from the product of two successive differences. In a block far stiffer than the rate can
// resolve, those are nearly at right angles, and their rounding errors alone hold more energy than the whole
// sheet. So long before that, the block yields: it forgets its differences, and exerts no force in that step.
// That takes its energy to exactly 0 and leaves all else as it is, at any amplitude.
//
// The includer defines TwCells and its functions as for solid.h, TwReal, and two more:
// - tw_cells_if_below(a, b, value) is `value` where a < b and otherwise 0, even for NaN.
// - tw_cells_over_moderate(a, b) is a / b, for a b that is nowhere near the ends of a float's range.
#pragma once

#include "kernels/schemes/solid.h"

typedef struct TwMoments {
    TwCells xx, yy, twist;
} TwMoments;

// `rate` holds the curvatures of velocity, and `table` and `cross` the point's weights for them.
TW_INLINE TwMoments tw_next_moments(TwCellWeights w, TwMoments moments, TwMoments rate, TwMoments table,
                                    TwCells cross)
{
    const TwMoments next = {
        tw_cells_fma(w.minus_stiffness, tw_cells_fma(table.xx, rate.xx, cross * rate.yy), moments.xx),
        tw_cells_fma(w.minus_stiffness, tw_cells_fma(table.yy, rate.yy, cross * rate.xx), moments.yy),
        tw_cells_fma(w.minus_stiffness, table.twist * rate.twist, moments.twist)};
    return next;
}

// The force along a point's link to the east. `slope` is of velocity.
TW_INLINE TwCells tw_east_shear(TwCellWeights w, TwCells link, TwCells slope, TwCells xx, TwCells xx_east)
{
    return tw_cells_fma(w.viscosity, link * slope, xx_east - xx);
}

// That along its link to the south is this plus the yy moment of the point there.
TW_INLINE TwCells tw_south_shear_part(TwCellWeights w, TwCells link, TwCells slope, TwCells yy, TwCells twist,
                                      TwCells twist_west)
{
    return tw_cells_fma(w.viscosity, link * slope, twist - twist_west) - yy;
}

// What velocity gains in a step, from the shears on each side.
TW_INLINE TwCells tw_sheet_gain(TwCellWeights w, TwCells velocity, TwCells mobility, TwCells west,
                                TwCells east, TwCells north, TwCells south)
{
    return tw_cells_fma(mobility, (east - west) + (south - north), w.minus_drag * velocity);
}

// A free sheet is held so that it neither drifts nor tips: the rigid motion that a force gives it is taken
// out again. A drive's goes in the same step, and a contact's in the next, when every tile can know its
// force.
TW_INLINE TwCells tw_held_gain(TwCells gain, TwCells moves, TwCells column, TwReal in_row, TwReal by_column)
{
    return gain - (moves * in_row + column * by_column);
}

// The ends of one diagonal of a block.
typedef struct TwDiagonal {
    TwCells north, south;
} TwDiagonal;

// The difference of u along it, in velocity times steps.
TW_INLINE TwCells tw_next_rise(TwCells rise, TwDiagonal velocity)
{
    return rise + (velocity.south - velocity.north);
}

// The stiffness at which a block yields, over the most that the rate resolves. The rounding errors of its
// energy go as the square root of this.
#define TW_YIELD 1024.0F

// Adds the cascade's force to the gains of a block's two diagonals, and clears their rises if it yields.
TW_INLINE void tw_cascade(TwCells cascade, TwCells rise[2], const TwDiagonal mobility[2], TwDiagonal gain[2])
{
    TwCells stretch = tw_cells(0), give = tw_cells(4);
    for (int d = 0; d < 2; d++) {
        const TwCells pull = cascade * rise[d];  // First, as the square of a rise may overflow.
        stretch = tw_cells_fma(pull, (rise[d] + rise[d]) + (gain[d].south - gain[d].north), stretch);
        give = tw_cells_fma(pull * rise[d], mobility[d].north + mobility[d].south, give);
    }
    const TwCells most = tw_cells(4 * TW_YIELD),
                  tension = tw_cells_if_below(give, most, tw_cells_over_moderate(stretch, give));
    for (int d = 0; d < 2; d++) {
        rise[d] = tw_cells_if_below(give, most, rise[d]);
        gain[d].north = tw_cells_fma(mobility[d].north, tension * rise[d], gain[d].north);
        gain[d].south = tw_cells_fma(mobility[d].south, -(tension * rise[d]), gain[d].south);
    }
}
