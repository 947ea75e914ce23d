// A tile of a field in registers, and one step of it.
//
// A lane holds a few columns of a few rows. Neighbours along a row come by shuffle, and those between warps
// through shared memory. Both wrap round: what comes in is a fixed point, or lands on a halo's rim.
#pragma once

#include "kernels/cuda/arena.cuh"

#define ALL_LANES 0xffffffffU

// The threads that hold a tile, and their shares of it.
template <Tiling TILING>
struct Team {
    static constexpr int WIDTH = tile_width(TILING), HEIGHT = tile_height(TILING);
    static constexpr bool BLOCK = HEIGHT > 1;
    static constexpr int N_WARPS = BLOCK ? WARPS : 1, SIZE = N_WARPS * LANES;
    static constexpr int COLUMNS = WIDTH / LANES, ROWS = HEIGHT / N_WARPS;
    static constexpr int QUADS = COLUMNS / 4 * ROWS;  // Fours of points: one row of them, or one to a row.

    static __device__ __forceinline__ int warp()
    {
        return BLOCK ? warp_index() : 0;
    }

    static __device__ __forceinline__ int rank()
    {
        return warp() * LANES + lane_index();
    }

    // Where this thread's quad starts in the tile.
    static __device__ __forceinline__ int x(int quad)
    {
        return lane_index() * COLUMNS + (BLOCK ? 0 : 4 * quad);
    }

    static __device__ __forceinline__ int y(int quad)
    {
        return BLOCK ? warp() * ROWS + quad : 0;
    }

    // A bit for each of this thread's quads that has a point in the box, which is in a mesh's coordinates.
    static __device__ __forceinline__ unsigned quads_in(Box box, Box tile)
    {
        const int left = box.left - tile.left - x(0), right = box.right - tile.left - x(0),
                  top = box.top - tile.top - y(0), bottom = box.bottom - tile.top - y(0);
        const bool beside = BLOCK && (left >= COLUMNS || right <= 0);
        const int first = tw_max(0, BLOCK ? top : left >> 2),
                  end = tw_min(QUADS, BLOCK ? bottom : (right + 3) >> 2);
        return !beside && first < end ? (1U << end) - (1U << first) : 0;
    }

    static __device__ __forceinline__ void sync()
    {
        if (BLOCK)
            __syncthreads();
        else
            __syncwarp();
    }
};

static __device__ __forceinline__ float4 get_quad(const float *points)
{
    return make_float4(points[0], points[1], points[2], points[3]);
}

static __device__ __forceinline__ void set_quad(float *points, float4 quad)
{
    points[0] = quad.x;
    points[1] = quad.y;
    points[2] = quad.z;
    points[3] = quad.w;
}

// A thread's neighbours, worked out once for all steps.
struct Neighbours {
    int west, east;              // Lanes.
    unsigned own, north, south;  // Threads.

    __device__ __forceinline__ void find()
    {
        own = thread_index();
        north = (own - LANES) % THREADS;
        south = (own + LANES) % THREADS;
        west = static_cast<int>(own) - 1;
        east = static_cast<int>(own) + 1;
    }

    // Gives this warp's first and last rows to its neighbours. Turns alternate between 0 and 1, so the
    // barrier in take_rims() is enough.
    __device__ __forceinline__ void give_rims(int turn, float4 first, float4 last) const
    {
        auto &rims = arena().block.rims[turn];
        rims[0][own] = first;
        rims[1][own] = last;
    }

    // Gets the rows just before and after this warp's.
    __device__ __forceinline__ void take_rims(int turn, float *before, float *after) const
    {
        const auto &rims = arena().block.rims[turn];
        __syncthreads();
        set_quad(before, rims[1][north]);
        set_quad(after, rims[0][south]);
    }
};

// Keeps the compiler from working out before a loop all that follows from a value, each in a register.
static __device__ __forceinline__ unsigned opaque(unsigned value)
{
    asm volatile("" : "+r"(value));
    return value;
}

// The same keeps a value's arithmetic out of a branch, so that what is left there needs no jump.
static __device__ __forceinline__ float opaque(float value)
{
    asm volatile("" : "+f"(value));
    return value;
}

// With COMMON, every row has the same coefficients or is blank. Otherwise a tall tile has no registers for
// them, and reads each row's from the cache at each step.
template <TwSolid SOLID, Tiling TILING, bool COMMON>
struct Tile {
    using T = Team<TILING>;
    static constexpr int COLUMNS = T::COLUMNS, ROWS = T::ROWS;

    float moment[ROWS * COLUMNS], velocity[ROWS * COLUMNS];
    static constexpr int KEPT_ROWS = COMMON ? 1 : TILING <= HALF ? ROWS : 0;
    float kept[2][KEPT_ROWS > 0 ? KEPT_ROWS *COLUMNS : 1];  // Mobility and edge.
    unsigned live_rows;
    const float4 *coefficients[2];  // The same, at this lane's first column,
    unsigned patterns[ROWS];        // and where each row's start.
    int turn;
    Neighbours neighbours;

    // Calls use(plane, quad, points) for all that it keeps.
    template <typename Use>
    __device__ __forceinline__ void each_quad(Use use)
    {
#pragma unroll
        for (int q = 0; q < T::QUADS; q++) {
            use(TW_PLANE_MOMENT, q, moment + 4 * q);
            use(TW_PLANE_VELOCITY, q, velocity + 4 * q);
        }
    }

    __device__ __forceinline__ void take_coefficients(const Mesh &mesh, int left, int top, int common_pattern)
    {
        turn = 0;
        neighbours.find();
        live_rows = 0;
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            patterns[r] = __ldg(mesh.patterns + top + T::y(0) + r) / 4;
            live_rows |= static_cast<unsigned>(patterns[r] != BLANK_PATTERN) << r;
        }
#pragma unroll
        for (int which = 0; which < 2; which++) {
            coefficients[which] =
                reinterpret_cast<const float4 *>(mesh.coefficients + which * mesh.width + left + T::x(0));
#pragma unroll
            for (int i = 0; i < KEPT_ROWS * COLUMNS; i += 4)
                set_quad(kept[which] + i, __ldg(coefficients[which] +
                                                (COMMON ? (common_pattern + i) / 4 : patterns[i / COLUMNS])));
        }
    }

    // `which` is 0 for mobility and 1 for edge.
    __device__ __forceinline__ void row_coefficients(int r, int which, float (&row)[COLUMNS]) const
    {
        if constexpr (KEPT_ROWS > 0) {
#pragma unroll
            for (int c = 0; c < COLUMNS; c++)
                row[c] = kept[which][r % KEPT_ROWS * COLUMNS + c];
        } else {
            set_quad(row, __ldg(coefficients[which] + opaque(patterns[r])));
        }
    }

    // The values just before and after this lane's in a row.
    __device__ __forceinline__ float2 beside(float first, float last) const
    {
        return make_float2(__shfl_sync(ALL_LANES, last, neighbours.west),
                           __shfl_sync(ALL_LANES, first, neighbours.east));
    }

    struct Row {
        float at[COLUMNS];
    };

    template <typename Value>
    static __device__ __forceinline__ Row row_of(Value value, int r)
    {
        Row row;
#pragma unroll
        for (int c = 0; c < COLUMNS; c++)
            row.at[c] = value(r * COLUMNS + c);
        return row;
    }

    static __device__ __forceinline__ Row slopes(const Row &earlier, const Row &later)
    {
        return row_of([&](int c) { return later.at[c] - earlier.at[c]; }, 0);
    }

    static __device__ __forceinline__ Row line_laplacians(const Row &row, float2 sides)
    {
        const auto slope = [&](int c) {
            return (c < COLUMNS ? row.at[c] : sides.y) - (c > 0 ? row.at[c - 1] : sides.x);
        };
        return row_of([&](int c) { return tw_line_laplacian(slope(c), slope(c + 1)); }, 0);
    }

    // A warp's inner rows need no other warp, so they come before the barrier.
    template <typename Value, typename Use>
    __device__ __forceinline__ void sweep_surface(TwCellWeights w, Value value, Use use)
    {
        const unsigned live = COMMON ? opaque(live_rows) : ~0U;
        const auto finish = [&](int r, const Row &row, const Row &along, const Row &north, const Row &south) {
            const Row laplacians = row_of(
                [&](int c) { return opaque(tw_surface_laplacian(w, along.at[c], north.at[c], south.at[c])); },
                0);
            if (live >> r & 1)
                use(r, row.at, laplacians.at);
        };
        const Row first = row_of(value, 0);
        neighbours.give_rims(turn ^= 1, get_quad(first.at), get_quad(row_of(value, ROWS - 1).at));
        Row here = first, along, north, first_along, first_south;
        // The assembler moves nothing across a shuffle, so those of several rows go together.
        constexpr int BATCH = ROWS % 4 ? ROWS / 2 : 4;
        float2 sides[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
#pragma unroll
            for (int i = r; i < r + BATCH && r % BATCH == 0; i++)
                sides[i] = beside(value(i * COLUMNS), value((i + 1) * COLUMNS - 1));
            along = line_laplacians(here, sides[r]);
            if (r == ROWS - 1)
                break;
            const Row below = row_of(value, r + 1), south = slopes(here, below);
            if (r == 0) {
                first_along = along;
                first_south = south;
            } else {
                finish(r, here, along, north, south);
            }
            north = south;
            here = below;
        }
        Row before, after;
        neighbours.take_rims(turn, before.at, after.at);
        finish(0, first, first_along, slopes(before, first), first_south);
        finish(ROWS - 1, here, along, north, slopes(here, after));
    }

    // Calls use(r, values, laplacians) for each row of value(point). It may change what that row's values
    // came from.
    template <typename Value, typename Use>
    __device__ __forceinline__ void sweep(TwCellWeights w, Value value, Use use)
    {
        if constexpr (T::BLOCK) {
            sweep_surface(w, value, use);
        } else {
            const Row row = row_of(value, 0);
            use(0, row.at, line_laplacians(row, beside(row.at[0], row.at[COLUMNS - 1])).at);
        }
    }

    __device__ __forceinline__ void step_moment(TwCellWeights w)
    {
        if (SOLID == TW_SOLID_MEMBRANE) {
#pragma unroll
            for (int i = 0; i < ROWS * COLUMNS; i++)
                moment[i] = tw_next_moment(SOLID, w, moment[i], velocity[i], 0, 0);
            return;
        }
        sweep(
            w, [&](int i) { return velocity[i]; },
            [&](int r, const float *v, const float *laplacian) {
                float edge[COLUMNS];
                row_coefficients(r, 1, edge);
#pragma unroll
                for (int c = 0; c < COLUMNS; c++)
                    moment[r * COLUMNS + c] =
                        tw_next_moment(SOLID, w, moment[r * COLUMNS + c], v[c], edge[c], laplacian[c]);
            });
    }

    // A block's step has a barrier in it.
    __device__ __forceinline__ void step(TwCellWeights w)
    {
        constexpr bool CURVED = SOLID == TW_SOLID_MEMBRANE && !COMMON;
        step_moment(w);
        sweep(
            w, [&](int i) { return tw_stress(w, moment[i], velocity[i]); },
            [&](int r, const float *stress, const float *laplacian) {
                float mobility[COLUMNS], edge[COLUMNS] = {};
                row_coefficients(r, 0, mobility);
                if (CURVED)
                    row_coefficients(r, 1, edge);
#pragma unroll
                for (int c = 0; c < COLUMNS; c++)
                    velocity[r * COLUMNS + c] = tw_next_velocity(
                        w, velocity[r * COLUMNS + c], mobility[c],
                        CURVED ? tw_curved_laplacian(laplacian[c], edge[c], stress[c]) : laplacian[c]);
            });
    }
};

template <TwSolid SOLID, Tiling TILING, bool COMMON>
static __device__ __forceinline__ void step_tile(Tile<SOLID, TILING, COMMON> &tile, TwCellWeights w,
                                                 const Visit & /* visit */, int /* frame */)
{
    tile.step(w);
}
