// Computing one buffer of a whole instrument, with all blocks of the grid.
//
// For each stage they mix the drives, and then run its crews and rooms; launch.cuh says which barriers each
// has. Last they mix the outputs. Every loop round a grid barrier takes its count from the request, which all
// blocks share.
//
// Tiles are advanced from one place in the code, so that all of it can be inlined. Behind a call the
// assembler orders a step's instructions to save registers, and it takes half as long again.
#pragma once

#include "kernels/cuda/advance.cuh"
#include "kernels/cuda/air/spans.cuh"
#include "kernels/cuda/crossings.cuh"
#include "kernels/cuda/mix.cuh"

// Deals jobs among `count` teams like that of TILING. A whole field takes all its rounds at once. With
// `undisturbed`, no other kind of team uses their memory between rounds.
template <Tiling TILING, bool FULL>
static __device__ __forceinline__ void run_jobs(const Launch &launch, Range jobs, int rank, int count,
                                                Placement placement, int when, bool undisturbed)
{
    using T = Team<TILING>;
    Visit &visit = Ports<TILING>::team().visit;
    for (int job = jobs.first + rank, round = when; job < jobs.end;) {
        if (FULL && placement >= GRID_ISLAND && T::rank() == 0) {
            plan_island_visit(launch, job, round, visit);
        } else if (T::rank() == 0) {
            const bool first = job < jobs.first + count,
                       follows = placement == TILED && (!first || (undisturbed && when > 0));
            if (!(follows && amend_visit(job, round, count, visit)))
                plan_visit(launch, job, placement, round, count, visit);
            visit.alone = placement == TILED && undisturbed && first && job + count >= jobs.end;
        }
        T::sync();
        if (visit.begin < visit.end) {
            if constexpr (!T::BLOCK)
                advance_string(visit);
            else if (FULL && visit.mesh.solid == TW_SOLID_SHEET)
                advance_sheet(visit);
            else if (visit.mesh.solid == TW_SOLID_MEMBRANE)
                advance_surface<TW_SOLID_MEMBRANE>(visit);
            else
                advance_surface<TW_SOLID_PLATE>(visit);
            job = visit.job;
        }
        const bool more = placement == WHOLE && visit.span.next != TW_NONE;
        round = more ? round + 1 : when;
        job += more ? 0 : count;
        T::sync();
    }
}

// Strings are dealt from the last block down, and surfaces from the first up. An island waits for both at
// every frame, so its strings keep off the surfaces' blocks if there are enough others. Returns the
// last round that this block has done.
template <bool FULL>
static __device__ __forceinline__ int run_round(const Launch &launch, const Crew &crew, Blocks blocks,
                                                int round)
{
    const int n_surfaces = crew.surfaces.end - crew.surfaces.first;
    const int spared = crew.placement == GRID_ISLAND && 2 * n_surfaces <= blocks.count ? n_surfaces : 0;
    const Blocks others = {blocks.rank - spared, blocks.count - spared};
    const int n_warps = others.count * WARPS;
    run_jobs<LONG_STRING, FULL>(launch, others.rank < 0 ? Range{} : crew.strings,
                                others.rank < 0 ? 0 : n_warps - 1 - warp_rank(others), n_warps,
                                crew.placement, round, n_surfaces == 0);
    __syncthreads();
    run_jobs<SQUARE, FULL>(launch, crew.surfaces, blocks.rank, blocks.count, crew.placement, round,
                           crew.strings.first == crew.strings.end);
    const Visit &last = arena().block.team.visit;
    const int done =
        crew.placement == TILED && blocks.rank < n_surfaces && last.begin < last.end ? last.round : round;
    if (crew.placement != WHOLE)
        meet(launch, blocks);
    return done;
}

template <bool FULL>
static __device__ __forceinline__ void run_crew(const Launch &launch, const Crew &crew)
{
    const bool island = FULL && crew.placement >= GRID_ISLAND;
    const Blocks blocks = island && crew.placement == BLOCK_ISLAND ? Blocks{0, 1} : all_blocks();
    TwSegment &segment = arena().segment;
    for (int round = 0, index = crew.segments.first; round < crew.n_rounds; round++) {
        if (island) {
            if (round == 0 || round == segment.end)
                keep(segment, global(arena().buffer.segments)[index++]);
            round = tw_max(round, segment.begin);
            before_sweep(launch, crew, blocks, segment, round);
        }
        round = run_round<FULL>(launch, crew, blocks, round);
        if (island)
            after_sweep(launch, crew, blocks, segment, round);
    }
}

static __device__ __forceinline__ void take_picture()
{
    const Buffer &buffer = arena().buffer;
    const TwView view = request().view;
    const Blocks blocks = all_blocks();
    for (int i = warp_rank(blocks) * LANES + lane_index(); i < view.width * view.height;
         i += blocks.count * THREADS) {
        const ptrdiff_t x = TW_VIEWED_POINT(i % view.width, view.width, buffer.viewed_width);
        const ptrdiff_t y = TW_VIEWED_POINT(i / view.width, view.height, buffer.viewed_height);
        global(buffer.reply.picture)[i] = __ldcg(buffer.viewed + y * buffer.viewed_pitch + x);
    }
}

// Of the request in the arena.
template <Build BUILD>
static __device__ __forceinline__ void compute_buffer(const Launch &launch)
{
    constexpr bool FULL = BUILD == IN_FULL;
    const Blocks blocks = all_blocks();
    for (int s = 0; s < request().count.stages; s++) {
        const Stage *stage = global(arena().buffer.stages) + s;
        if (stage->wires.end > stage->wires.first) {
            mix_wires(launch, stage->wires, nullptr);
            meet(launch, blocks);
        }
        if (FULL)
            run_crossings(launch, stage->drives);
        // All the shared crews, then this block's islands.
        for (int n = stage->crews.first; BUILD != FOR_ROOMS; n++) {
            const int own = n - stage->crews.end;
            const int crew = own < 0 ? n : stage->block_islands.first + blocks.rank + own * blocks.count;
            if (crew >= stage->block_islands.end)
                break;
            const Crew &listed = global(arena().buffer.crews)[crew];
            run_crew<FULL>(launch, FULL ? keep(arena().crew, listed) : listed);
        }
        for (int i = stage->rooms.first; BUILD != FOR_SOLIDS && i < stage->rooms.end; i++)
            run_room(launch, global(arena().buffer.room_jobs) + i);
        meet(launch, blocks);
        if (FULL)
            run_crossings(launch, stage->taps);
    }
    mix_wires(launch, {0, launch.n_outputs}, global(arena().buffer.reply.output));
    take_picture();
}
