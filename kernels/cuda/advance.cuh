// Advancing a tile through a round: load it, step it with its ports, and store its core. A block that streams
// tiles may go on to its next here. One that has a single tile may stay for more rounds, and only then is
// there a grid barrier in here.
#pragma once

#include "kernels/cuda/bar.cuh"
#include "kernels/cuda/blocks.cuh"
#include "kernels/cuda/rounds.cuh"
#include "kernels/cuda/sheet.cuh"
#include "kernels/cuda/staging.cuh"

#include <type_traits>

// Calls use(points, where) for the chosen ones of this thread's quads, with their place in a copy of the
// field.
template <typename Tile, typename Use>
static __device__ __forceinline__ void each_chosen(Tile &tile, const Visit &visit, float *copy,
                                                   unsigned chosen, Use use)
{
    using T = typename Tile::T;
    const size_t width = visit.mesh.width, plane = width / 4 * visit.mesh.height;
    const unsigned pitch = T::BLOCK ? visit.mesh.width / 4 : 1;
    float4 *first = reinterpret_cast<float4 *>(global(copy) + (visit.tile.top + T::y(0)) * width +
                                               visit.tile.left + T::x(0));
    tile.each_quad([&](TwPlane which, int q, float *points) {
        float4 *where = first + which * plane + static_cast<size_t>(q) * pitch;
        if (chosen >> q & 1)
            use(points, where);
    });
}

template <typename Tile>
static __device__ __forceinline__ void load_chosen(Tile &tile, const Visit &visit, unsigned chosen)
{
    each_chosen(tile, visit, visit.points_before, chosen,
                [](float *points, const float4 *from) { set_quad(points, __ldcg(from)); });
}

template <typename Tile>
static __device__ __forceinline__ void load(Tile &tile, const Visit &visit)
{
    using T = typename Tile::T;
    if (starts_fresh(visit))
        tile.each_quad([](TwPlane, int, float *points) { set_quad(points, float4{}); });
    else if (Staging<T>::POSSIBLE && visit.staged)
        Staging<T>::template take<false>(tile);
    else
        load_chosen(tile, visit, ~0U);
}

template <typename Tile>
static __device__ __forceinline__ void retune(Tile &tile, const Visit &visit)
{
    const float scale = visit.span.retune;
    if (visit.begin == visit.span.begin && scale != 1)
        tile.each_quad([&](TwPlane, int, float *points) {
#pragma unroll
            for (int i = 0; i < 4; i++)
                points[i] *= scale;
        });
}

// Its core, but for `spared`.
template <typename Tile>
static __device__ __forceinline__ void store(Tile &tile, const Visit &visit, Box spared)
{
    using T = typename Tile::T;
    each_chosen(tile, visit, visit.points_after,
                T::quads_in(visit.core, visit.tile) & ~T::quads_in(spared, visit.tile),
                [](const float *points, float4 *to) { __stcg(to, get_quad(points)); });
}

// The part of the core that lies in no other tile.
static __device__ __forceinline__ Box middle_of(const Visit &visit)
{
    const Box core = visit.core, tile = visit.tile;
    return {2 * core.left - tile.left, 2 * core.top - tile.top, 2 * core.right - tile.right,
            2 * core.bottom - tile.bottom};
}

// After it has stored its rim, it meets the other blocks, and takes theirs for the next round.
template <typename Tile>
static __device__ __forceinline__ void renew_halo(Tile &tile, const Visit &visit)
{
    __syncthreads();
    if (thread_index() == 0)
        go_to_next_round(arena().block.team.visit);
    meet(arena().jitter_ns, all_blocks());
    load_chosen(tile, visit, ~Tile::T::quads_in(visit.core, visit.tile));
}

template <typename Tile, typename Ports>
static __device__ __forceinline__ void run_frames(Tile &tile, Ports &ports, const Visit &visit)
{
    using T = typename Tile::T;
    const TwCellWeights w = tw_cell_weights(visit.span.weights);
    Staging<T> next(visit);
    for (int begin = visit.begin, n_frames = 0; begin < visit.end; begin += n_frames) {
        n_frames = tw_min(visit.end - begin, ports.depth);
        if (ports.driven)
            ports.fill_kicks(begin, n_frames);
#pragma unroll 1
        for (int frame = 0; frame < n_frames; next.send_for_some()) {
            const int end = next.n_rows_left > 0 ? frame + 1 : n_frames;
#pragma unroll 1
            do {
                step_tile(tile, w, visit, begin + frame);
                ports.act(tile.velocity, tile.moment, ports.patch(frame));
            } while (++frame < end);
        }
        if (ports.stride > 0) {
            T::sync();
            ports.sum_taps(begin, n_frames);
            T::sync();
        }
    }
    next.send_for_the_rest();
}

// The block goes on to its next job, whose tile is staged.
template <typename Tile>
static __device__ __forceinline__ void swap_for_next(Tile &tile)
{
    Staging<typename Tile::T>::template take<true>(tile);
    __syncthreads();
    if (thread_index() == 0) {
        Visit &visit = arena().block.team.visit;
        const Box parked_tile = visit.tile, parked_core = visit.core;
        const int n_blocks = all_blocks().count;
        visit.job += n_blocks;
        place_tile(visit.index + n_blocks, n_blocks, visit);
        visit.parked_tile = parked_tile;
        visit.parked_core = parked_core;
    }
    __syncthreads();
}

// Returns whether the tile is left for swap_for_next() to store.
template <Tiling TILING, bool SWAPS, typename Tile>
static __device__ __forceinline__ bool run_rounds(Tile &tile, const Visit &visit)
{
    Ports<TILING> ports(visit);
#pragma unroll 1
    for (;;) {
        run_frames(tile, ports, visit);
        ports.store_mallets();
        if (SWAPS && visit.next_is_common)
            return true;
        const bool stays = !SWAPS && Tile::T::BLOCK && visit.alone && visit.span.n_strikes == 0 &&
                           visit.end < visit.span.end;
        store(tile, visit, stays ? middle_of(visit) : Box{});
        if (!stays)
            return false;
        renew_halo(tile, visit);
    }
}

template <typename Tile, Tiling TILING, bool SWAPS = false>
static __device__ __forceinline__ void advance_tile(const Visit &visit)
{
    Tile tile;
    load(tile, visit);
#pragma unroll 1
    for (;;) {
        retune(tile, visit);
        tile.take_coefficients(visit.mesh, visit.tile.left, visit.tile.top, visit.common_pattern);
        if (!run_rounds<TILING, SWAPS>(tile, visit))
            return;
        if constexpr (SWAPS)
            swap_for_next(tile);
    }
}

template <TwSolid SOLID, Tiling TILING, bool COMMON>
static __device__ __forceinline__ void advance(const Visit &visit)
{
    advance_tile<std::conditional_t<SOLID == TW_SOLID_SHEET, SheetTile<TILING>, Tile<SOLID, TILING, COMMON>>,
                 TILING>(visit);
}

// By a block.
template <TwSolid SOLID>
static __device__ __forceinline__ void advance_surface(const Visit &visit)
{
    if (visit.mesh.tiling == QUARTER)
        advance<SOLID, QUARTER, false>(visit);
    else if (visit.mesh.tiling == THREE_EIGHTHS)
        advance<SOLID, THREE_EIGHTHS, false>(visit);
    else if (visit.mesh.tiling == HALF)
        advance<SOLID, HALF, false>(visit);
    else if (visit.mesh.tiling == THREE_QUARTERS && visit.common_pattern != TW_NONE)
        advance<SOLID, THREE_QUARTERS, true>(visit);
    else if (visit.mesh.tiling == THREE_QUARTERS)
        advance<SOLID, THREE_QUARTERS, false>(visit);
    else if (visit.common_pattern != TW_NONE && visit.next_is_common)
        advance_tile<Tile<SOLID, SQUARE, true>, SQUARE, true>(visit);
    else if (visit.common_pattern != TW_NONE)
        advance<SOLID, SQUARE, true>(visit);
    else
        advance<SOLID, SQUARE, false>(visit);
}

// By a block. A taller tile would not fit the registers.
static __device__ __forceinline__ void advance_sheet(const Visit &visit)
{
    if (visit.mesh.tiling == QUARTER)
        advance<TW_SOLID_SHEET, QUARTER, false>(visit);
    else if (visit.mesh.tiling == THREE_EIGHTHS)
        advance<TW_SOLID_SHEET, THREE_EIGHTHS, false>(visit);
    else
        advance<TW_SOLID_SHEET, HALF, false>(visit);
}

template <Tiling TILING>
static __device__ __forceinline__ void advance_string_or_bar(const Visit &visit)
{
    if (visit.span.weights.creep > 0)
        advance_tile<BarTile<TILING>, TILING>(visit);
    else
        advance<TW_SOLID_STRING, TILING, true>(visit);
}

// By a warp.
static __device__ __forceinline__ void advance_string(const Visit &visit)
{
    if (visit.mesh.tiling == SHORT_STRING)
        advance_string_or_bar<SHORT_STRING>(visit);
    else if (visit.mesh.tiling == MIDDLE_STRING)
        advance_string_or_bar<MIDDLE_STRING>(visit);
    else
        advance_string_or_bar<LONG_STRING>(visit);
}
