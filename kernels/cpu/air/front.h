// The order in which a part's cells take their steps, and which thread takes them.
//
// Steps are taken in rounds. In a round, each step is shifted back by one line and one plane from the step
// before, so a cell depends only on cells that are no later in either direction. That skewed space is cut
// into strips of lines. A job is one strip for one round: it climbs through tiles of a few planes, and takes
// all the round's steps in each while it is in the cache. Nothing is computed twice.
//
// A job follows the strip before it, and the round before it, at a distance. So it waits only for jobs with
// lower numbers, which the pool has already given to threads.
#pragma once

#include "kernels/cpu/air/step.h"

#include <stdatomic.h>

enum {
    ROUND_STEPS = 16,  // Enough that 16 cores do not wait for memory.
    // Of one plane's pressure. Much less spends its time in starting and stopping. Cores with AVX-512 have a
    // second cache that is large enough to hold a round of the smaller strip.
    STRIP_BYTES = (TW_LANES == 16 ? 32 : 96) * 1024,
    LEAST_STRIP_LINES = 8,
    TILE_PLANES = 4,
    CELLS_FOR_A_CLIMBER = 12000,
    // In each round the cells pass from cache to cache. Where cores lie far apart, as on a server, a smaller
    // room is quicker on one. A room with heads has rounds of one step.
    LEAST_SHARED_CELLS = 54000,
    LEAST_SHARED_CELLS_WITH_HEADS = 200000,
};

typedef struct Tiling {
    int threads;  // That it keeps busy.
    int n_strips, tile_planes;
    int n_rounds;            // That may be under way at once.
    int steps, strip_lines;  // Of a round. Each call evens them out.
} Tiling;

// How far a job has climbed: its round, times the skewed planes in one, plus the planes that it has finished.
// Release makes their cells visible first.
typedef struct Progress {
    _Alignas(128) _Atomic int64_t planes;
} Progress;

typedef struct Front {
    const Store *store;
    Tiling tiling;
    TwPartSteps steps;
    Progress *progress;  // [n_rounds][n_strips]
} Front;

// No tiling changes a bit of the result.
static Tiling choose_tiling(const TwChart *chart, int threads)
{
    const int line_cells = chart->line_vectors * TW_LANES, n_lines = chart->n_lines + ROUND_STEPS - 1;
    const int64_t cells = (int64_t)chart->n_planes * chart->n_lines * line_cells;
    const int least = chart->room->n_heads > 0 ? LEAST_SHARED_CELLS_WITH_HEADS : LEAST_SHARED_CELLS;
    const int64_t worthwhile = cells < least ? 1 : cells / CELLS_FOR_A_CLIMBER;
    Tiling tiling = {.threads = tw_max(1, worthwhile < threads ? (int)worthwhile : threads),
                     .steps = ROUND_STEPS};
    const int cached_lines = tw_max(ROUND_STEPS, STRIP_BYTES / (line_cells * (int)sizeof(TwReal)));
    const int for_cache = chart->n_lines <= cached_lines ? 1 : tw_parts(n_lines, cached_lines);
    tiling.n_strips = tw_max(1, tw_min(tw_max(for_cache, tiling.threads), n_lines / LEAST_STRIP_LINES));
    // Each strip lags the one before it by a tile.
    tiling.tile_planes = tw_max(STACK_PLANES, tw_min(TILE_PLANES, chart->n_planes / (4 * tiling.threads)) /
                                                  STACK_PLANES * STACK_PLANES);
    tiling.n_rounds = 1 + tw_parts(tiling.threads - 1, tiling.n_strips);
    return tiling;
}

static int height_of(const Front *front)
{
    return front->store->chart.n_planes + front->tiling.steps - 1;
}

static _Atomic int64_t *progress_of(const Front *front, int round, int strip)
{
    return &front->progress[round % front->tiling.n_rounds * front->tiling.n_strips + strip].planes;
}

static void await(const Front *front, int round, int strip, int planes)
{
    if (round < 0 || strip < 0)
        return;
    const int64_t goal = (int64_t)round * height_of(front) + tw_min(planes, height_of(front));
    const _Atomic int64_t *progress = progress_of(front, round, tw_min(strip, front->tiling.n_strips - 1));
    for (unsigned turns = 0; atomic_load_explicit(progress, memory_order_acquire) < goal; turns++)
        tw_pool_pause(turns);
}

// `line` and `plane` are skewed.
static void step_tile(const Front *front, int first_step, int line, int plane)
{
    const Store *store = front->store;
    const Tiling tiling = front->tiling;
    const int end_step = tw_min(first_step + tiling.steps, front->steps.count);
    Patch patch = {.store = store,
                   .steps = &front->steps,
                   .next_origin = origin_after(store, store->origin, first_step)};
    for (patch.step = first_step; patch.step < end_step; patch.step++, line--, plane--) {
        patch.origin = patch.next_origin;
        patch.next_origin = origin_after(store, patch.origin, 1);
        patch.first_line = tw_max(line, 0);
        patch.end_line = tw_min(line + tiling.strip_lines, store->chart.n_lines);
        const int end_plane = tw_min(plane + tiling.tile_planes, store->chart.n_planes);
        if (patch.first_line < patch.end_line)
            step_planes(&patch, tw_max(plane, 0), end_plane);
    }
}

static void climb(void *context, int job, int worker)
{
    (void)worker;
    const Front *front = context;
    const Tiling tiling = front->tiling;
    const int round = job / tiling.n_strips, strip = job % tiling.n_strips, height = height_of(front);
    const int first_line = strip * tiling.strip_lines, end_line = first_line + tiling.strip_lines;
    await(front, round - tiling.n_rounds, tiling.n_strips - 1, height);
    for (int plane = 0; plane < height; plane += tiling.tile_planes) {
        const int end_plane = tw_min(plane + tiling.tile_planes, height);
        await(front, round, strip - 1, end_plane);
        await(front, round - 1, (end_line + tiling.steps - 1) / tiling.strip_lines, end_plane + tiling.steps);
        step_tile(front, round * tiling.steps, first_line, plane);
        atomic_store_explicit(progress_of(front, round, strip), (int64_t)round * height + end_plane,
                              memory_order_release);
    }
}

static void advance_front(Front *front, TwPool *pool)
{
    Tiling *tiling = &front->tiling;
    const int n_rounds = tw_parts(front->steps.count, tiling->steps), n_jobs = n_rounds * tiling->n_strips;
    if (n_rounds == 0)
        return;
    tiling->steps = tw_parts(front->steps.count, n_rounds);
    tiling->strip_lines = tw_parts(front->store->chart.n_lines + tiling->steps - 1, tiling->n_strips);
    for (int i = 0; i < tiling->n_rounds * tiling->n_strips; i++)
        atomic_store_explicit(&front->progress[i].planes, 0, memory_order_relaxed);
    if (pool && tiling->threads > 1)
        tw_pool_run(pool, climb, front, n_jobs);
    else
        for (int job = 0; job < n_jobs; job++)
            climb(front, job, 0);
}
