// The benchmark of orderings. Its problem is what the player makes of one note, and its answer is the
// reference back end's, so the check owes nothing to the GPU's code.
#include "kernels/orderings.h"
#include "base/error.h"
#include "engine/play/bound.h"
#include "engine/play/player.h"
#include "engine/system/module.h"
#include "kernels/halo.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ERROR_DB (-50.0)  // What every back end is held to where a mallet strikes.

enum {
    RATE = 48000,
    MOST_REPEATS = 1000,
};

static_assert((int)TW_ORDERINGS == (int)TW_SYNC_WAYS, "the report has a row for each ordering");

// The mallet and the pickup each straddle two blocks' pieces.
static const char PRESET[] =
    "format: 1\n"
    "bodies: {wire: {type: string, pitch: 55, size: 1 m, cells: 254, inharmonicity: 5e-5, decay_high: 1}}\n"
    "exciters: {hammer: {type: mallet, at: 0.125}}\n"
    "pickups: {out: {at: 0.75}}\n";

static const TwEvent NOTE_ON = {0, 0x90, 60, 100};

// The string lies in device memory and is shared by 8 blocks, unless it is in one warp's or one block's
// shared memory. Overlapping halos keep it in the shared memory of 8 blocks, which meet only every few
// frames. None of these is the engine's own way, which keeps a string in registers.
static const char *const NAMES[TW_ORDERINGS] = {
    [TW_ORDER_BY_LAUNCHES] = "launch per sub-step",
    [TW_ORDER_BY_GRAPH] = "CUDA graph",
    [TW_ORDER_IN_A_WARP] = "one warp",
    [TW_ORDER_IN_A_BLOCK] = "one block",
    [TW_ORDER_BY_FLAGS] = "flag barrier",
    [TW_ORDER_BY_GRID_SYNC] = "grid.sync",
    [TW_ORDER_BY_HALOS] = "overlapping halos",
};

typedef struct Exam {
    TwSyncProblem problem;
    float answer[TW_SYNC_FRAMES];
} Exam;

static TwSyncPort copy_port(const TwPort *port)
{
    TwSyncPort copy = {.x = port->x, .width = port->width, .self = port->self};
    memcpy(copy.read, port->read, (size_t)port->width * sizeof *copy.read);
    memcpy(copy.push, port->push, (size_t)port->width * sizeof *copy.push);
    return copy;
}

static void copy_problem(const TwPlan *plan, const TwRequest *request, TwSyncProblem *problem)
{
    const TwGrid *grid = &plan->grids[request->spans->grid];
    assert(grid->width == TW_SYNC_POINTS && request->count.strikes == 1 && plan->n_outputs == 1);
    const TwHalo halo = tw_halo(grid);
    *problem = (TwSyncProblem){.weights = request->spans->weights,
                               .mallet = request->strikes->contact.mallet,
                               .contact = copy_port(&grid->ports[request->strikes->port]),
                               .pickup = copy_port(&grid->ports[grid->n_drives]),
                               .gain = request->sends[request->wires->first_send].gain.to,
                               .halo_depth = halo.depth,
                               .halo_steps = tw_halo_steps(halo, 1)};
    memcpy(problem->mobility, grid->mobility, sizeof problem->mobility);
    memcpy(problem->edge, grid->edge, sizeof problem->edge);
}

// From the request for the note's first frame.
static TwStatus pose(const TwInstrument *instrument, TwSyncProblem *problem, TwError *error)
{
    TwCounts capacity;
    TwDraft *draft = tw_record_bound(instrument, &capacity) ? tw_draft_new(instrument, 1, capacity) : NULL;
    TwPlayer player = {0};
    const bool ready = draft && tw_player_init(&player, instrument, draft);
    if (ready) {
        const TwRequest *request = tw_draft_begin(draft, 0);
        tw_play_event(&player, NOTE_ON);
        player.now++;
        TW_EACH_VOICE (voice, &player)
            tw_voice_cut(&player, voice);
        tw_draft_finish(draft, 1, player.n_slots);
        copy_problem(&instrument->plan, request, problem);
    }
    tw_player_release(&player);
    tw_draft_free(draft);
    return ready ? TW_OK : TW_OUT_OF_MEMORY(error);
}

static TwStatus solve(const TwInstrument *instrument, float *answer, TwError *error)
{
    TwEngine *engine;
    TwStatus status =
        tw_engine_new(instrument, &(TwEngineConfig){.backend = TW_BACKEND_REFERENCE}, &engine, error);
    if (status == TW_OK)
        status = tw_engine_render(engine, &NOTE_ON, 1, NULL, answer, TW_SYNC_FRAMES, error);
    tw_engine_free(engine);
    return status;
}

// An engine knows the GPU's name, or why there is none.
static TwStatus name_gpu(const TwInstrument *instrument, TwSyncReport *report, TwError *error)
{
    TwEngine *engine;
    const TwStatus status =
        tw_engine_new(instrument, &(TwEngineConfig){.backend = TW_BACKEND_CUDA}, &engine, error);
    if (status == TW_OK)
        (void)snprintf(report->hardware, sizeof report->hardware, "%s", tw_engine_info(engine).hardware);
    tw_engine_free(engine);
    return status;
}

static TwStatus prepare(Exam *exam, TwSyncReport *report, TwError *error)
{
    TwPreset *preset = NULL;
    TwInstrument *instrument = NULL;
    TwStatus status = tw_preset_parse(PRESET, sizeof PRESET - 1, "bench sync", NULL, 0, &preset, error);
    if (status == TW_OK)
        status = tw_instrument_new(preset, RATE, &instrument, error);
    if (status == TW_OK)
        status = pose(instrument, &exam->problem, error);
    if (status == TW_OK)
        status = solve(instrument, exam->answer, error);
    if (status == TW_OK)
        status = name_gpu(instrument, report, error);
    tw_instrument_free(instrument);
    tw_preset_free(preset);
    return status;
}

static double error_db(const float *output, const float *answer)
{
    double wrong = 0, right = 0;
    for (int i = 0; i < TW_SYNC_FRAMES; i++) {
        wrong += pow((double)output[i] - answer[i], 2);
        right += pow(answer[i], 2);
    }
    const double db = 10 * log10(wrong / right);
    return isnan(db) ? INFINITY : db;
}

static int by_time(const void *a, const void *b)
{
    const double first = ((const TwSyncRun *)a)->seconds, second = ((const TwSyncRun *)b)->seconds;
    return (first > second) - (first < second);
}

// Run 0 warms up: it is checked, but not timed.
static TwSyncWay mark(const Exam *exam, const char *name, TwSyncRun *runs, int repeats)
{
    double worst_db = -INFINITY;
    for (int i = 0; i <= repeats; i++)
        worst_db = fmax(worst_db, error_db(runs[i].output, exam->answer));
    TwSyncRun *timed = runs + 1;
    qsort(timed, (size_t)repeats, sizeof *timed, by_time);
    const double median = (timed[(repeats - 1) / 2].seconds + timed[repeats / 2].seconds) / 2;
    return (TwSyncWay){name, median, worst_db, worst_db <= MOST_ERROR_DB};
}

static TwStatus time_ways(const Exam *exam, int repeats, TwSyncReport *report, TwError *error)
{
    TwModuleEntry *entry;
    TwStatus status = tw_module_entry(&tw_cuda_module, TW_ENTRY_NAME(TW_CUDA_SYNC_ENTRY), &entry, error);
    if (status != TW_OK)
        return status;
    TwSyncTimer *timer = (TwSyncTimer *)entry;
    TwSyncRun *runs = calloc((size_t)repeats + 1, sizeof *runs);
    if (!runs)
        return TW_OUT_OF_MEMORY(error);
    for (TwOrdering way = 0; way < TW_ORDERINGS && status == TW_OK; way++) {
        TwFault fault;
        if (timer(&exam->problem, way, runs, repeats + 1, &fault))
            report->ways[way] = mark(exam, NAMES[way], runs, repeats);
        else
            status = TW_FAIL(error, TW_DEVICE_FAILED, "the %s failed at '%s': %s", report->hardware,
                             NAMES[way], fault.message);
    }
    free(runs);
    return status;
}

TwStatus tw_time_sync_ways(int repeats, TwSyncReport *report, TwError *error)
{
    if (!report || repeats < 1 || repeats > MOST_REPEATS)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "timing needs a report to fill and from 1 to %d repeats",
                       MOST_REPEATS);
    *report = (TwSyncReport){.rate = RATE,
                             .n_points = TW_SYNC_POINTS,
                             .n_frames = TW_SYNC_FRAMES,
                             .n_sub_steps = TW_SYNC_FRAMES * TW_SYNC_SUB_STEPS,
                             .most_error_db = MOST_ERROR_DB};
    Exam exam;
    const TwStatus status = prepare(&exam, report, error);
    return status == TW_OK ? time_ways(&exam, repeats, report, error) : status;
}
