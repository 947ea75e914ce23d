// A tile of a sheet in registers, and one step of it. It is laid out as in tile.cuh, and reads its tables
// from the cache. A lane's four columns of two rows make two of the cascade's blocks.
#pragma once

#include "kernels/cuda/ports.cuh"
#include "kernels/cuda/sheet_tables.cuh"
#include "kernels/schemes/sheet.h"

template <Tiling TILING>
struct SheetTile {
    using T = Team<TILING>;
    static constexpr int ROWS = T::ROWS;

    float moment[4 * ROWS], velocity[4 * ROWS], yy[4 * ROWS], twist[4 * ROWS];
    float rises[2 * ROWS];  // Of the even rows.
    const float4 *tables;
    int kinds[ROWS];  // For each of its rows, where the quad's tables start.
    Neighbours neighbours;

    // Calls use(plane, quad, points) for all that it keeps.
    template <typename Use>
    __device__ __forceinline__ void each_quad(Use use)
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            use(TW_PLANE_MOMENT, r, moment + 4 * r);
            use(TW_PLANE_VELOCITY, r, velocity + 4 * r);
            use(TW_PLANE_YY, r, yy + 4 * r);
            use(TW_PLANE_TWIST, r, twist + 4 * r);
            if (r % 2 == 0)
                use(TW_PLANE_RISES, r, rises + 2 * r);
        }
    }

    __device__ __forceinline__ void take_coefficients(const Mesh &mesh, int left, int top, int /* common */)
    {
        tables = reinterpret_cast<const float4 *>(mesh.coefficients);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            kinds[r] = __ldg(mesh.kinds + __ldg(mesh.patterns + top + T::y(r)) + (left + T::x(r)) / 4);
        neighbours.find();
    }

    struct Quad {
        float at[4];
    };

    __device__ __forceinline__ Quad table(TwTable which, int r) const
    {
        Quad quad;
        set_quad(quad.at, __ldg(tables + kinds[r] + place_of_table(0, which)));
        return quad;
    }

    __device__ __forceinline__ float from_east(float first) const
    {
        return __shfl_sync(ALL_LANES, first, neighbours.east);
    }

    __device__ __forceinline__ float from_west(float last) const
    {
        return __shfl_sync(ALL_LANES, last, neighbours.west);
    }

    // The velocities of a row from 0 to ROWS.
    __device__ __forceinline__ const float *velocities(int r, const float *after) const
    {
        return r < ROWS ? velocity + 4 * r : after;
    }

    __device__ __forceinline__ void bend(TwCellWeights w, const float *before, const float *after)
    {
        float beyond = from_east(velocity[0]);
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const Quad xx_table = table(TW_TABLE_XX, r), yy_table = table(TW_TABLE_YY, r),
                       twist_table = table(TW_TABLE_TWIST, r), cross = table(TW_TABLE_CROSS, r);
            const float *v = velocity + 4 * r, *north = r > 0 ? v - 4 : before,
                        *south = velocities(r + 1, after);
            const float south_beyond = from_east(south[0]);
            float west = v[0] - from_west(v[3]), down = south[0] - v[0];
#pragma unroll
            for (int c = 0, i = 4 * r; c < 4; c++, i++) {
                const float next = c < 3 ? v[c + 1] : beyond, east = next - v[c];
                const float next_down = (c < 3 ? south[c + 1] : south_beyond) - next;
                const TwMoments moments =
                    tw_next_moments(w, {moment[i], yy[i], twist[i]},
                                    {east - west, down - (v[c] - north[c]), next_down - down},
                                    {xx_table.at[c], yy_table.at[c], twist_table.at[c]}, cross.at[c]);
                moment[i] = moments.xx;
                yy[i] = moments.yy;
                twist[i] = moments.twist;
                west = east;
                down = next_down;
            }
            beyond = south_beyond;
        }
    }

    __device__ __forceinline__ Quad south_shear_parts(TwCellWeights w, int r, const float *after) const
    {
        const Quad link = table(TW_TABLE_SOUTH, r);
        const float twist_west = from_west(twist[4 * r + 3]);
        Quad parts;
#pragma unroll
        for (int c = 0, i = 4 * r; c < 4; c++, i++)
            parts.at[c] = tw_south_shear_part(w, link.at[c], velocities(r + 1, after)[c] - velocity[i], yy[i],
                                              twist[i], c > 0 ? twist[i - 1] : twist_west);
        return parts;
    }

    __device__ __forceinline__ Quad east_shears(TwCellWeights w, int r) const
    {
        const Quad link = table(TW_TABLE_EAST, r);
        const float v_beyond = from_east(velocity[4 * r]), xx_beyond = from_east(moment[4 * r]);
        Quad shears;
#pragma unroll
        for (int c = 0, i = 4 * r; c < 4; c++, i++)
            shears.at[c] = tw_east_shear(w, link.at[c], (c < 3 ? velocity[i + 1] : v_beyond) - velocity[i],
                                         moment[i], c < 3 ? moment[i + 1] : xx_beyond);
        return shears;
    }

    __device__ __forceinline__ void hold(int r, int2 corner, TwRecoil recoil, Quad &gains) const
    {
        const Quad moves = table(TW_TABLE_EDGE, r);
        const float in_row = recoil.level + recoil.by_row * static_cast<float>(corner.y + r);
#pragma unroll
        for (int c = 0; c < 4; c++)
            gains.at[c] =
                tw_held_gain(gains.at[c], moves.at[c], moves.at[c] * static_cast<float>(corner.x + c), in_row,
                             recoil.by_column);
    }

    // Of rows r and r + 1.
    __device__ __forceinline__ void cascade(float strength, int r, const Quad *mobility, Quad *gains)
    {
        const Quad share = table(TW_TABLE_CASCADE, r);
#pragma unroll
        for (int c = 0; c < 4; c += 2) {
            float *rise = rises + 2 * r + c;
            TwDiagonal ends[2], gain[2];
#pragma unroll
            for (int d = 0; d < 2; d++) {
                const int top = c + d, bottom = c + 1 - d;
                rise[d] = tw_next_rise(rise[d], {velocity[4 * r + top], velocity[4 * r + 4 + bottom]});
                ends[d] = {mobility[0].at[top], mobility[1].at[bottom]};
                gain[d] = {gains[0].at[top], gains[1].at[bottom]};
            }
            tw_cascade(strength * share.at[c], rise, ends, gain);
#pragma unroll
            for (int d = 0; d < 2; d++) {
                gains[0].at[c + d] = gain[d].north;
                gains[1].at[c + 1 - d] = gain[d].south;
            }
        }
    }

    // It has two barriers in it. `corner` is this thread's first point, in the grid.
    __device__ __forceinline__ void step(TwCellWeights w, float strength, TwRecoil recoil, int2 corner)
    {
        float before[4], after[4], north[4], yy_after[4];
        neighbours.give_rims(0, get_quad(velocity), get_quad(velocity + 4 * (ROWS - 1)));
        neighbours.take_rims(0, before, after);
        bend(w, before, after);
        const Quad last_parts = south_shear_parts(w, ROWS - 1, after);
        neighbours.give_rims(1, get_quad(yy), get_quad(last_parts.at));
        neighbours.take_rims(1, north, yy_after);
#pragma unroll
        for (int c = 0; c < 4; c++)
            north[c] += yy[c];
        const bool held = recoil.level != 0 || recoil.by_column != 0 || recoil.by_row != 0;
        Quad mobility[2], gains[2];
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const Quad east = east_shears(w, r),
                       parts = r + 1 < ROWS ? south_shear_parts(w, r, after) : last_parts;
            const float west = from_west(east.at[3]);
            mobility[r % 2] = table(TW_TABLE_MOBILITY, r);
#pragma unroll
            for (int c = 0, i = 4 * r; c < 4; c++, i++) {
                const float south = (r + 1 < ROWS ? yy[i + 4] : yy_after[c]) + parts.at[c];
                gains[r % 2].at[c] =
                    tw_sheet_gain(w, velocity[i], mobility[r % 2].at[c], c > 0 ? east.at[c - 1] : west,
                                  east.at[c], north[c], south);
                north[c] = south;
            }
            if (held)
                hold(r, corner, recoil, gains[r % 2]);
            if (r % 2 && strength > 0)
                cascade(strength, r - 1, mobility, gains);
#pragma unroll
            for (int i = 0; i < 8 && r % 2; i++)
                velocity[4 * (r - 1) + i] += gains[i / 4].at[i % 4];
        }
    }
};

// Each warp sums the recoils of a frame for itself. Only a tile that holds the whole field takes more than
// one step in a round while a mallet flies.
template <Tiling TILING>
static __device__ __forceinline__ TwRecoil sum_recoils(const Visit &visit, int frame)
{
    const TwRecoil *recoils = visit.mesh.recoils;
    TwRecoil sum = {};
    if (!recoils)
        return visit.recoil;
    const auto add = [&](int port, float force) {
        const TwRecoil one = global(recoils)[port];
        const float kick = force * visit.span.weights.per_newton;
        sum = {sum.level + one.level * kick, sum.by_column + one.by_column * kick,
               sum.by_row + one.by_row * kick};
    };
    for (int i = lane_index(); i < visit.mesh.n_drives; i += LANES)
        if (global(visit.wires)[i].n_sends > 0)
            add(i, global(visit.signals)[static_cast<ptrdiff_t>(i) * visit.signal_stride + frame]);
    if (lane_index() < visit.span.n_strikes) {
        const TwStrike &strike = global(visit.strikes)[lane_index()];
        if (frame > visit.begin)
            add(strike.port, Ports<TILING>::team().flights[lane_index()].state.force);
        else if (!strike.launch || frame > visit.span.begin)
            add(strike.port, global(visit.mallets_before)[strike.state].force);
    }
    return {sum_over(LANES, sum.level), sum_over(LANES, sum.by_column), sum_over(LANES, sum.by_row)};
}

template <Tiling TILING>
static __device__ __forceinline__ void step_tile(SheetTile<TILING> &tile, TwCellWeights w, const Visit &visit,
                                                 int frame)
{
    tile.step(w, visit.span.weights.cascade, sum_recoils<TILING>(visit, frame),
              make_int2(visit.tile.left - visit.mesh.margin_left + Team<TILING>::x(0),
                        visit.tile.top - visit.mesh.margin_top + Team<TILING>::y(0)));
}
