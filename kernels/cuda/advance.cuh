// Advancing one tile through one round: load it, step it with its ports, and store its core. There is no grid
// barrier in here.
#pragma once

#include "kernels/cuda/ports.cuh"

template <typename Tile>
static __device__ __forceinline__ void load(Tile &tile, const Visit &visit)
{
    using T = typename Tile::T;
    const size_t width = visit.mesh->width, plane = width * visit.mesh->height;
    const bool opening = visit.begin == visit.span->begin, fresh = opening && visit.span->fresh;
    const float *corner = visit.points_before + visit.tile.top * width + visit.tile.left;
#pragma unroll
    for (int q = 0; q < T::QUADS; q++) {
        const float *quad = corner + T::y(q) * width + T::x(q);
        set_quad(tile.moment + 4 * q, fresh ? float4{} : __ldcg(reinterpret_cast<const float4 *>(quad)));
        set_quad(tile.velocity + 4 * q,
                 fresh ? float4{} : __ldcg(reinterpret_cast<const float4 *>(quad + plane)));
    }
    const float retune = visit.span->retune;
    if (opening && retune != 1) {
#pragma unroll
        for (int i = 0; i < 4 * T::QUADS; i++) {
            tile.moment[i] *= retune;
            tile.velocity[i] *= retune;
        }
    }
}

template <typename Tile>
static __device__ __forceinline__ void store(const Tile &tile, const Visit &visit)
{
    using T = typename Tile::T;
    const size_t width = visit.mesh->width, plane = width * visit.mesh->height;
    const Box core = visit.core;
    const int left = visit.tile.left, top = visit.tile.top;
    float *corner = visit.points_after + top * width + left;
#pragma unroll
    for (int q = 0; q < T::QUADS; q++) {
        float *quad = corner + T::y(q) * width + T::x(q);
        if (holds(core, left + T::x(q), top + T::y(q))) {
            __stcg(reinterpret_cast<float4 *>(quad), get_quad(tile.moment + 4 * q));
            __stcg(reinterpret_cast<float4 *>(quad + plane), get_quad(tile.velocity + 4 * q));
        }
    }
}

template <typename Tile, typename Ports>
static __device__ __forceinline__ void run_frames(Tile &tile, Ports &ports, const Visit &visit)
{
    using T = typename Tile::T;
    const TwCellWeights w = tw_cell_weights(visit.span->weights);
    for (int begin = visit.begin, n_frames = 0; begin < visit.end; begin += n_frames) {
        n_frames = tw_min(visit.end - begin, ports.depth);
        if (ports.driven)
            ports.fill_kicks(begin, n_frames);
#pragma unroll 1
        for (int frame = 0; frame < n_frames; frame++) {
            tile.step(w);
            ports.act(tile.velocity, tile.moment, ports.patch(frame));
        }
        if (ports.stride > 0) {
            T::sync();
            ports.sum_taps(begin, n_frames);
            T::sync();
        }
    }
}

// Not inlined, so that each kind of tile has all the registers to itself.
template <TwSolid SOLID, Tiling TILING, bool COMMON>
static __device__ __noinline__ void advance()
{
    const Visit &visit = current_visit();
    Tile<SOLID, TILING, COMMON> tile;
    load(tile, visit);
    tile.take_coefficients(*visit.mesh, visit.tile.left, visit.tile.top, visit.common_pattern);
    Ports<TILING> ports(visit);
    run_frames(tile, ports, visit);
    ports.store_mallets();
    store(tile, visit);
}

template <TwSolid SOLID>
static __device__ __forceinline__ void advance_surface(const Visit &visit)
{
    if (visit.mesh->tiling == STRIP)
        advance<SOLID, STRIP, false>();
    else if (visit.common_pattern != TW_NONE)
        advance<SOLID, SQUARE, true>();
    else
        advance<SOLID, SQUARE, false>();
}

// Tile `index` of `count` along an axis. The outermost tiles own their outer halos.
static __device__ __forceinline__ void place(int index, int count, int size, int halo, int *tile_first,
                                             int *core_first, int *core_end)
{
    *tile_first = index * (size - 2 * halo);
    *core_first = *tile_first + (index > 0 ? halo : 0);
    *core_end = *tile_first + size - (index < count - 1 ? halo : 0);
}

static __device__ __forceinline__ void plan_visit(const Launch &launch, const Job &job, Round round,
                                                  int index, Visit *visit)
{
    const TwTask &task = launch.request.tasks[job.task];
    const TwSpan *span = &launch.request.spans[round.span];
    const Mesh *mesh = &launch.meshes[span->grid];
    const Field &field = launch.fields[task.field];
    const int before = (job.parity + round.number) % 2, width = tile_width(mesh->tiling),
              height = tile_height(mesh->tiling);
    Box tile, core;
    place(index % mesh->tiles_across, mesh->tiles_across, width, mesh->halo.depth, &tile.left, &core.left,
          &core.right);
    place(index / mesh->tiles_across, mesh->tiles_down, height, mesh->halo.depth, &tile.top, &core.top,
          &core.bottom);
    tile.right = tile.left + width;
    tile.bottom = tile.top + height;
    *visit = {mesh,
              span,
              launch.request.strikes + span->first_strike,
              launch.request.wires + task.first_wire,
              round.begin,
              round.end,
              tile,
              core,
              mesh->common_patterns[index],
              field.points[before],
              field.points[1 - before],
              field.mallets[before],
              field.mallets[1 - before],
              launch.signals + static_cast<ptrdiff_t>(task.first_signal) * launch.signal_stride,
              launch.signal_stride};
}

// A string's tile takes the calling warp, and a surface's the whole block.
static __device__ __noinline__ void advance_tile(const Launch &launch, const Job &job, Round round, int index)
{
    const Mesh &mesh = launch.meshes[launch.request.spans[round.span].grid];
    if (index >= count_tiles(mesh))
        return;
    Visit &visit = current_visit();
    const bool string = mesh.solid == TW_SOLID_STRING;
    __syncwarp();
    if (lane_index() == 0)
        plan_visit(launch, job, round, index, &visit);
    __syncwarp();
    if (!string) {
        if (mesh.solid == TW_SOLID_MEMBRANE)
            advance_surface<TW_SOLID_MEMBRANE>(visit);
        else
            advance_surface<TW_SOLID_PLATE>(visit);
        __syncthreads();
    } else if (mesh.tiling == SHORT_STRING) {
        advance<TW_SOLID_STRING, SHORT_STRING, true>();
    } else {
        advance<TW_SOLID_STRING, LONG_STRING, true>();
    }
}
