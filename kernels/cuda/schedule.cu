#include "kernels/cuda/schedule.cuh"

enum Placement {
    WHOLE,
    TILED,
    BLOCK_ISLAND,
    GRID_ISLAND,
};

void schedule_prepare(Schedule &schedule, const TwPlan &plan, const Mesh *meshes, const Field *fields)
{
    schedule.meshes = meshes;
    for (int i = 0; i < plan.n_fields; i++)
        schedule.tiled.push_back(fields[i].points[0] != fields[i].points[1]);
    schedule.parity.resize(plan.n_fields);
    schedule.stages.reserve(plan.capacity.stages);
    schedule.crews.reserve(plan.capacity.islands);
    schedule.jobs.reserve(plan.capacity.tasks);
}

static bool is_string(const Schedule &schedule, const TwRequest &request, const TwTask &task)
{
    return schedule.meshes[request.spans[task.first_span].grid].solid == TW_SOLID_STRING;
}

// A block takes an island that it can step in about the time of a grid barrier or two.
static Placement placement_of(const Schedule &schedule, const TwRequest &request, const TwIsland &island)
{
    bool tiled = false;
    int warps = 0;
    for (const TwTask *task = request.tasks + island.first_task;
         task < request.tasks + island.first_task + island.n_tasks; task++) {
        tiled |= schedule.tiled[task->field];
        warps += is_string(schedule, request, *task) ? 1 : WARPS;
    }
    if (island.n_couplings == 0)
        return tiled ? TILED : WHOLE;
    return tiled || warps > 3 * WARPS ? GRID_ISLAND : BLOCK_ISLAND;
}

static void add_job(Schedule &schedule, const TwRequest &request, int index, bool by_frame, int first_tile)
{
    const TwTask &task = request.tasks[index];
    Job job = {index, schedule.parity[task.field], 0, first_tile, 0};
    for (int i = task.first_span; i != TW_NONE; i = request.spans[i].next) {
        const TwSpan &span = request.spans[i];
        const Mesh &mesh = schedule.meshes[span.grid];
        job.n_rounds += tw_parts(span.end - span.begin, by_frame ? 1 : steps_in_a_round(mesh, span));
        job.n_tiles = tw_max(job.n_tiles, count_tiles(mesh));
    }
    schedule.parity[task.field] = (job.parity + job.n_rounds) % 2;
    schedule.jobs.push_back(job);
}

// The strings or the surfaces of those islands that have a placement.
static Range add_jobs(Schedule &schedule, const TwRequest &request, Range islands, Placement placement,
                      bool strings)
{
    const int first = static_cast<int>(schedule.jobs.size());
    int n_tiles = 0;
    for (const TwIsland *island = request.islands + islands.first; island < request.islands + islands.end;
         island++) {
        if (placement_of(schedule, request, *island) != placement)
            continue;
        for (int t = island->first_task; t < island->first_task + island->n_tasks; t++) {
            if (is_string(schedule, request, request.tasks[t]) == strings) {
                add_job(schedule, request, t, island->n_couplings > 0, n_tiles);
                n_tiles += schedule.jobs.back().n_tiles;
            }
        }
    }
    return {first, static_cast<int>(schedule.jobs.size())};
}

static Crew make_crew(Schedule &schedule, const TwRequest &request, Range islands, Placement placement)
{
    const Range warps = add_jobs(schedule, request, islands, placement, true);
    return {warps, add_jobs(schedule, request, islands, placement, false), islands.first};
}

static Range add_islands(Schedule &schedule, const TwRequest &request, Range islands, Placement placement)
{
    const int first = static_cast<int>(schedule.crews.size());
    for (int i = islands.first; i < islands.end; i++)
        if (request.islands[i].n_couplings > 0 &&
            placement_of(schedule, request, request.islands[i]) == placement)
            schedule.crews.push_back(make_crew(schedule, request, {i, i + 1}, placement));
    return {first, static_cast<int>(schedule.crews.size())};
}

void schedule_request(Schedule &schedule, const TwRequest &request)
{
    schedule.stages.clear();
    schedule.crews.clear();
    schedule.jobs.clear();
    for (const TwStage *given = request.stages; given < request.stages + request.count.stages; given++) {
        const Range islands = {given->first_island, given->first_island + given->n_islands};
        const TwIsland &last = request.islands[islands.end - 1];
        Stage stage = {};
        stage.wires = {request.islands[islands.first].first_wire, last.first_wire + last.n_wires};
        stage.whole = make_crew(schedule, request, islands, WHOLE);
        stage.tiled = make_crew(schedule, request, islands, TILED);
        for (int j = stage.tiled.warps.first; j < stage.tiled.blocks.end; j++)
            stage.n_rounds = tw_max(stage.n_rounds, schedule.jobs[j].n_rounds);
        stage.block_islands = add_islands(schedule, request, islands, BLOCK_ISLAND);
        stage.grid_islands = add_islands(schedule, request, islands, GRID_ISLAND);
        schedule.stages.push_back(stage);
    }
}
