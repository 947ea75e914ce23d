// Which thread takes what, stage by stage.
#pragma once

#include "engine/include/tautwave.h"
#include "kernels/cpu/tasks.h"

enum {
    WORTH_SHARING = 100000,  // Fewer updates of cells or samples are quicker done than shared.
    MIXED_FRAMES = 32,       // A thread mixes a multiple of this, so that it shares few cache lines.
};

typedef struct Load {
    int64_t updates;
    bool takes_pool;
} Load;

static Load load_of(const Cpu *cpu, const TwIsland *island)
{
    enum {
        OVERHEAD_CELLS = 64
    };  // What the shortest string's step costs.
    const TwRequest *request = cpu->request;
    Load load = {0, false};
    for (int t = island->first_task; t < island->first_task + island->n_tasks; t++) {
        for (int i = request->tasks[t].first_span; i != TW_NONE; i = request->spans[i].next) {
            const Mesh *mesh = &cpu->meshes[request->spans[i].grid];
            load.updates +=
                (mesh->grid->n_moving + OVERHEAD_CELLS) * (request->spans[i].end - request->spans[i].begin);
            load.takes_pool |= mesh->n_bands > 1 || (mesh->grid->room && !island->coupled);
        }
    }
    const int64_t cells = load.updates / tw_island_steps(request, island);
    load.takes_pool |= island->n_tasks > 1 && cpu->backend.threads > 1 && cells >= SHARED_ISLAND_CELLS &&
                       cells >= (int64_t)SHARED_MEMBER_CELLS * island->n_tasks;
    return load;
}

static bool is_short_string(const Cpu *cpu, const TwIsland *island)
{
    if (island->coupled)
        return false;
    const Mesh *mesh = mesh_of(cpu, &cpu->request->tasks[island->first_task]);
    return !mesh->grid->room && mesh->grid->solid == TW_SOLID_STRING &&
           mesh->n_vectors <= MOST_STRAND_VECTORS;
}

// A stage's islands, cut into jobs of up to SHEAF_STRANDS.
typedef struct Jobs {
    Cpu *cpu;
    const TwIsland *islands;
    int n_islands, per_job;
    int n_hands;  // Above 1 if each thread's jobs should lie together.
} Jobs;

// Stepping strings by turns teaches the processor their stride, and it fetches those that follow. They should
// not be another thread's. Coupled islands that follow each other keep their links in the same cache lines.
static int first_of_job(const Jobs *jobs, int job)
{
    const int n_jobs = tw_parts(jobs->n_islands, jobs->per_job), hand = job % jobs->n_hands;
    const int before = hand * (n_jobs / jobs->n_hands) + tw_min(hand, n_jobs % jobs->n_hands);
    return (before + job / jobs->n_hands) * jobs->per_job;
}

static void islands_job(void *context, int job, int worker)
{
    const Jobs *jobs = context;
    Cpu *cpu = jobs->cpu;
    const TwIsland *sheaf[SHEAF_STRANDS];
    const TwTask *tasks[SHEAF_STRANDS];
    int n = 0;
    const int first = first_of_job(jobs, job);
    for (int i = first; i < tw_min(first + jobs->per_job, jobs->n_islands); i++) {
        const TwIsland *island = &jobs->islands[i];
        if (is_short_string(cpu, island)) {
            island_begin(cpu, island);
            sheaf[n] = island;
            tasks[n++] = &cpu->request->tasks[island->first_task];
        } else if (!load_of(cpu, island).takes_pool) {
            run_island(cpu, island, worker, false);
        }
    }
    run_sheaf(cpu, tasks, n, worker);
    for (int i = 0; i < n; i++)
        island_end(cpu, sheaf[i]);
}

// Rooms, fields in bands and large coupled islands take all threads in turn; the others take one each.
static void run_stage(Cpu *cpu, TwStage stage)
{
    Jobs jobs = {cpu, cpu->request->islands + stage.first_island, stage.n_islands, SHEAF_STRANDS, 1};
    int64_t updates = 0;
    int n_short = 0, n_coupled = 0;
    for (int i = 0; i < stage.n_islands; i++) {
        const Load load = load_of(cpu, &jobs.islands[i]);
        if (load.takes_pool)
            run_island(cpu, &jobs.islands[i], 0, true);
        else
            updates += load.updates;
        n_short += is_short_string(cpu, &jobs.islands[i]);
        n_coupled += jobs.islands[i].coupled && !load.takes_pool;
    }
    if (stage.n_islands > 1 && updates >= WORTH_SHARING && cpu->backend.threads > 1) {
        jobs.per_job = tw_max(1, tw_min(SHEAF_STRANDS, n_short / (2 * cpu->backend.threads)));
        jobs.n_hands = jobs.per_job > 2 || n_coupled > cpu->backend.threads ? cpu->backend.threads : 1;
        tw_pool_deal(cpu->pool, islands_job, &jobs, tw_parts(stage.n_islands, jobs.per_job));
    } else {
        for (int job = 0; job < tw_parts(stage.n_islands, jobs.per_job); job++)
            islands_job(&jobs, job, 0);
    }
}

// The outputs, cut into jobs of some frames.
typedef struct Mixing {
    const Cpu *cpu;
    float *output;
    int frames;
} Mixing;

static void mixing_job(void *context, int job, int worker)
{
    (void)worker;
    const Mixing *mixing = context;
    const Cpu *cpu = mixing->cpu;
    const int begin = job * mixing->frames, end = tw_min(begin + mixing->frames, cpu->request->n_frames);
    // The thread's own. Sums side by side in one row would pass cache lines to and fro for every send.
    TwReal sum[TW_MAX_BLOCK];
    for (int c = 0; c < cpu->plan->n_outputs; c++) {
        mix_into(sum, cpu, &cpu->request->wires[c], begin, end);
        for (int frame = begin; frame < end; frame++)
            mixing->output[c * cpu->plan->max_frames + frame] = (float)sum[frame];
    }
}

// With many voices, one thread would keep the others waiting while it fetched their signals.
static void mix_outputs(const Cpu *cpu, float *output)
{
    const int n_frames = cpu->request->n_frames;
    int64_t samples = 0;
    for (int c = 0; c < cpu->plan->n_outputs; c++)
        samples += (int64_t)cpu->request->wires[c].n_sends * n_frames;
    const int shares = samples >= WORTH_SHARING ? cpu->backend.threads : 1;
    Mixing mixing = {.cpu = cpu, .frames = MIXED_FRAMES * tw_parts(n_frames, MIXED_FRAMES * shares)};
    mixing.output = output;
    if (mixing.frames >= n_frames)
        mixing_job(&mixing, 0, 0);
    else
        tw_pool_deal(cpu->pool, mixing_job, &mixing, tw_parts(n_frames, mixing.frames));
}
