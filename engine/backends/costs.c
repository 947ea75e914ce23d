// The constants come from `tautwave bench map --passes 5` on an H200 and its Xeon.
#include "engine/backends/costs.h"

#include "engine/instrument/rooms.h"
#include "engine/physics/tuning.h"
#include "engine/play/player.h"

#include <math.h>

#define LONGEST_RING_S 60.0
#define CORE_MEMBER_US 0.07         // More for each field of an island, in each step.
#define CORE_BANDED_WALL_US 0.0014  // More for each wall cell of a room whose walls have branches.
#define GPU_ISLAND_US 10.0          // More for a step with any island.
#define QUARTER_TILE_SHARE 0.2      // Of a GPU's least time for a surface.
#define THREADS_POWER 0.65          // Sixteen are six times as fast as one.
#define CELLS_FOR_A_THREAD 40000.0  // Of one field.

enum {
    NARROW = 33,     // A core takes as long for any shorter row.
    FULL_TILE = 64,  // A GPU has quicker tiles for fewer rows than this, in steps of a quarter of it.
};

// Of one step.
typedef struct Rates {
    double core_field_us, core_cell_ns;
    double gpu_least_us, gpu_cell_ns;  // The first however few cells there are.
} Rates;

static double banded_walls_us(const TwRoom *room)
{
    const int n_wall_cells = room->first_wall_cell[(size_t)room->cells[1] * (size_t)room->cells[2]];
    return room->air.n_branches > 0 ? CORE_BANDED_WALL_US * n_wall_cells : 0;
}

static Rates rates_of(const TwGrid *grid)
{
    static const Rates solids[] = {[TW_SOLID_STRING] = {0.012, 0.14, 0.28, 0.004},
                                   [TW_SOLID_MEMBRANE] = {0.1, 0.195, 0.72, 0.001},
                                   [TW_SOLID_PLATE] = {0.1, 0.275, 0.95, 0.002},
                                   [TW_SOLID_SHEET] = {0.1, 1, 2.45, 0.007}};
    if (grid->room)
        return (Rates){0.3 + banded_walls_us(grid->room), 1e9 / TW_CORE_CELLS_PER_S, 5,
                       1e9 / TW_GPU_CELLS_PER_S};
    Rates rates = solids[grid->solid];
    if (grid->solid == TW_SOLID_STRING)
        return rates;
    rates.core_cell_ns *= fmax(1, (double)NARROW / grid->width);
    // A round or drawn membrane costs about as much as the rectangle around it.
    if (grid->curved)
        rates.core_cell_ns *= (double)grid->width * grid->height / (double)grid->n_moving;
    const int spare_quarters = tw_min(2, (FULL_TILE - grid->height) / (FULL_TILE / 4));
    rates.gpu_least_us *= 1 - QUARTER_TILE_SHARE * tw_max(0, spare_quarters);
    return rates;
}

// ---- For how long things sound ----

// After their keys have risen.
static double ring_s(const TwInstrument *instrument, TwBodies bodies, int key)
{
    double frames = 0;
    TW_EACH_BODY (b, bodies) {
        const TwBody *body = &instrument->bodies[b];
        frames = fmax(frames, body->room ? body->room->ringing_frames
                                         : TW_STRUCK_DB / tw_tuning_fall_db(&body->models[key],
                                                                            tw_among(instrument->damped, b)));
    }
    return fmin(frames / instrument->rate, LONGEST_RING_S);
}

// Of one body: the seconds for which its copies sound at each key, and the most for which any can.
typedef struct Use {
    double copy_s[TW_KEYS];
    double total_s, longest_s;
} Use;

static void add_use(Use *use, int key, double seconds, int copies, double end_s)
{
    seconds = fmin(seconds, copies * end_s);
    use->copy_s[key] += seconds;
    use->total_s += seconds;
    use->longest_s = fmax(use->longest_s, end_s);
}

static bool hears_input(const TwInstrument *instrument, int body)
{
    TW_EACH_BODY (b, instrument->listening)
        if (tw_among(instrument->bodies[b].downstream, body))
            return !tw_among(instrument->per_note, body);
    return false;
}

static Use use_of(const TwInstrument *instrument, const TwWorkload *workload, int body)
{
    const int home_key = instrument->bodies[body].home_key;
    const double seconds = workload->seconds > 0 ? workload->seconds : 1;
    const bool known = workload->seconds > 0 && workload->keys;
    Use use = {{0}, 0, 0};
    if (!known || hears_input(instrument, body)) {
        const double end_s =
            seconds + (workload->rings_out ? ring_s(instrument, tw_only(body), home_key) : 0);
        add_use(&use, home_key, INFINITY,
                tw_among(instrument->per_note, body) ? tw_parts(instrument->voices, 4) : 1, end_s);
        return use;
    }
    for (int key = 0; key < TW_KEYS; key++) {
        const TwKeyUse *played = &workload->keys[key];
        const bool stirred = tw_among(instrument->sympathetic[key], body) && instrument->undamped[key];
        if ((played->notes <= 0 && !stirred) || !tw_among(instrument->reached[key], body) ||
            instrument->too_high[key])
            continue;
        const double ring = ring_s(instrument, instrument->reached[key], key);
        add_use(&use, key, stirred ? INFINITY : played->held_s + played->notes * ring,
                tw_max(1, played->channels), seconds + (workload->rings_out ? ring : 0));
    }
    return use;
}

// ---- What that costs ----

typedef struct Bill {
    TwCosts costs;
    double core_s;       // On one thread.
    double least_gpu_s;  // Bodies of one stage share this.
} Bill;

static double steps_a_second(const TwInstrument *instrument, int body, int key)
{
    const TwRoom *room = instrument->grids[instrument->bodies[body].grid[key]].room;
    return room ? room->signals.step_rate : tw_step_rate(instrument, body, key);
}

// Threads take a field each, or a part of a large one. An island that has a shared body stays on one.
static double speed_up(const TwInstrument *instrument, int index, double fields, double cells, int threads)
{
    const TwBody *body = &instrument->bodies[index];
    if (instrument->banks[index].coupled && (body->group & ~instrument->per_note) && !body->room)
        return 1;
    return pow(fmin(fmax(fields, cells / CELLS_FOR_A_THREAD), threads), THREADS_POWER);
}

static Bill bill_of(const TwInstrument *instrument, int index, const Use *use, int threads)
{
    const TwBody *body = &instrument->bodies[index];
    const bool coupled = instrument->banks[index].coupled;
    const Rates rates = rates_of(&instrument->grids[body->grid[body->home_key]]);
    const int most_copies = tw_among(instrument->per_note, index) ? instrument->voices : 1;
    const double kept = fmin(1, most_copies * use->longest_s / use->total_s);
    double field_steps = 0, cell_steps = 0;
    for (int key = 0; key < TW_KEYS; key++) {
        if (use->copy_s[key] == 0)
            continue;
        const double steps =
            kept * use->copy_s[key] * body->n_course * steps_a_second(instrument, index, key);
        field_steps += steps;
        cell_steps += steps * (double)instrument->grids[body->grid[key]].n_moving;
    }
    const double steps =
        fmin(use->total_s, use->longest_s) * steps_a_second(instrument, index, body->home_key);
    const double core_s = 1e-9 * rates.core_cell_ns * cell_steps +
                          1e-6 * (rates.core_field_us + (coupled ? CORE_MEMBER_US : 0)) * field_steps;
    return (Bill){{core_s / speed_up(instrument, index, field_steps / steps, cell_steps / steps, threads),
                   1e-9 * rates.gpu_cell_ns * cell_steps},
                  core_s,
                  1e-6 * (rates.gpu_least_us + (coupled ? GPU_ISLAND_US : 0)) * steps};
}

// Threads take the bodies of a stage side by side, unless two-way links join them.
typedef struct StageBill {
    double core_s, longest_cpu_s, least_gpu_s;
} StageBill;

TwCosts tw_expected_costs(const TwInstrument *instrument, const TwWorkload *workload, int threads)
{
    TwCosts costs = {0, 0};
    StageBill stages[TW_MAX_BODIES] = {{0}};
    double group_s[TW_MAX_BODIES] = {0};
    for (int b = 0; b < instrument->n_bodies; b++) {
        const Use use = use_of(instrument, workload, b);
        if (!(use.total_s > 0))
            continue;
        const Bill bill = bill_of(instrument, b, &use, threads);
        StageBill *stage = &stages[instrument->bodies[b].stage];
        stage->core_s += bill.core_s;
        TW_EACH_BODY (member, instrument->bodies[b].group)
            group_s[member] += bill.costs.cpu_s;
        stage->longest_cpu_s = fmax(stage->longest_cpu_s, group_s[b]);
        stage->least_gpu_s = fmax(stage->least_gpu_s, bill.least_gpu_s);
        costs.gpu_s += bill.costs.gpu_s;
    }
    for (const StageBill *stage = stages; stage < stages + instrument->n_stages; stage++) {
        costs.cpu_s += fmax(stage->longest_cpu_s, stage->core_s / pow(threads, THREADS_POWER));
        costs.gpu_s += stage->least_gpu_s;
    }
    return costs;
}
