// Timing the places of the map.
#include "base/clock.h"
#include "base/cores.h"
#include "base/error.h"
#include "base/sort.h"
#include "host/cli/bench/workloads.h"
#include "host/cli/map/map.h"
#include "host/cli/message.h"
#include "host/cli/player.h"
#include "host/common/stopwatch.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LAPS_S 0.1  // On the clock, for one place in one way.
#define QUICK_LAPS_S 0.01
#define CORE_BLOCK_CELLS 2e7  // A place with more in a block gets shorter ones,
#define GPU_BLOCK_CELLS 4e9
#define SHORTEST_BLOCK 32    // but no shorter than this.
#define LONGEST_SOUND_S 1.0  // Before a shipped preset's notes die away.

enum {
    LEAST_LAPS = 3,
    MOST_LAPS = 101,
};

// A place's instrument, and one engine for it.
typedef struct Run {
    const Map *map;
    Place *place;
    Player player;
    Timing loading;
    TwLive *live;
    int block;
    TwEvent notes[MAX_HELD_NOTES];
    size_t n_notes;
    TwKeyUse keys[TW_KEYS];
    float input[TW_MAX_BLOCK], output[TW_MAX_BLOCK * TW_MAX_CHANNELS];
} Run;

static double allocated_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

// The difference between two of these is what happened between them.
static Timing so_far(Timing before)
{
    return (Timing){.start_ms = 1e3 * tw_clock_seconds() - before.start_ms,
                    .bytes = allocated_bytes() - before.bytes};
}

// A new process pays for the first touch of each page, so no place may reuse the pages of the last.
static Timing begin_cold(void)
{
    malloc_trim(0);
    return so_far((Timing){0});
}

static TwStatus load(Run *run, TwError *error)
{
    const Specimen *specimen = &run->place->specimen;
    const PresetText preset = specimen->keys ? specimen_preset(specimen) : (PresetText){""};
    Player *player = &run->player;
    const Timing before = begin_cold();
    TwStatus status = specimen->keys
                          ? tw_preset_parse(preset.text, strlen(preset.text), place_name(run->place).text,
                                            NULL, 0, &player->preset, error)
                          : tw_preset_load_shipped(specimen->name, &player->preset, error);
    if (!status)
        status = tw_instrument_new(player->preset, run->map->options->rate, &player->instrument, error);
    run->loading = so_far(before);
    if (!status)
        player->info = tw_instrument_info(player->instrument);
    return status;
}

static double job_seconds(const Options *options)
{
    return options->seconds > 0 ? options->seconds : MAX_SECONDS;
}

static void cue(Run *run)
{
    const int voices = run->place->specimen.voices;
    const Workload workload = {.n_keys = voices < TW_KEYS ? voices : TW_KEYS,
                               .n_channels = (voices + TW_KEYS - 1) / TW_KEYS};
    Note notes[MAX_HELD_NOTES];
    run->n_notes = workload_notes(&workload, run->player.info, 0, notes);
    for (size_t i = 0; i < run->n_notes; i++) {
        TwKeyUse *use = &run->keys[notes[i].key];
        *use = (TwKeyUse){use->notes + 1, use->channels + 1, use->held_s + job_seconds(run->map->options)};
        run->notes[i] = (TwEvent){0, (uint8_t)(NOTE_ON | notes[i].channel), notes[i].key, notes[i].velocity};
    }
    uint32_t seed = 0;
    for (int i = 0; i < TW_MAX_BLOCK; i++)
        run->input[i] = next_noise(&seed);
}

static int count_cores(const Options *options)
{
    const int n_cores = tw_count_cores();
    return options->engine.threads > 0 ? options->engine.threads : (int)fmin(n_cores, TW_MAX_THREADS);
}

static TwEngineConfig config_of(const Run *run, Way way)
{
    const Options *options = run->map->options;
    const Place *place = run->place;
    const int threads = way == ONE_CORE ? 1 : way == ALL_CORES ? count_cores(options) : 0;
    const double cells = place->cells > 0 ? place->cells : specimen_cells(&place->specimen);
    const double frames =
        (way == ON_GPU ? GPU_BLOCK_CELLS : CORE_BLOCK_CELLS * sqrt(fmax(threads, 1))) / cells;
    return (TwEngineConfig){.backend = way == AS_CHOSEN ? options->engine.backend
                                       : way == ON_GPU  ? TW_BACKEND_CUDA
                                                        : TW_BACKEND_CPU,
                            .block = place->block > 0
                                         ? place->block
                                         : (int)fmin(512, fmax(SHORTEST_BLOCK, exp2(floor(log2(frames))))),
                            .threads = threads,
                            .n_input_channels = run->player.info.n_inputs > 0,
                            .workload = {job_seconds(options), false, run->keys}};
}

static TwStatus start(Run *run, Way way, Timing *timing, TwError *error)
{
    const TwLiveConfig config = {.engine = config_of(run, way)};
    const Timing before = begin_cold();
    const TwStatus status =
        run->place->live ? tw_live_new(run->player.instrument, &config, &run->live, error)
                         : tw_engine_new(run->player.instrument, &config.engine, &run->player.engine, error);
    if (status)
        return status;
    *timing = so_far(before);
    timing->start_ms += run->loading.start_ms;
    timing->bytes += run->loading.bytes;
    const TwEngineInfo info = run->live ? tw_live_info(run->live).engine : tw_engine_info(run->player.engine);
    timing->threads = info.backend == TW_BACKEND_CUDA ? 0 : info.threads;
    run->block = config.engine.block;
    return TW_OK;
}

static void stop(Run *run)
{
    tw_live_free(run->live);
    run->live = NULL;
    player_rewind(&run->player);
}

static TwStatus play_block(Run *run, bool strikes, TwError *error)
{
    const Block block = {run->notes, strikes ? run->n_notes : 0, run->input, (size_t)run->block};
    Lap lap;
    return run->live ? stopwatch_time(run->live, block, &lap, error)
                     : tw_engine_render(run->player.engine, block.events, block.n_events, block.input,
                                        run->output, block.n_frames, error);
}

// The first block is not timed. Where the exciter is what is timed, it acts again in every block.
static TwStatus time_laps(Run *run, Timing *timing, TwError *error)
{
    const Options *options = run->map->options;
    double laps_s[MOST_LAPS];
    int n_laps = 0;
    TwStatus status = play_block(run, true, error);
    const double end_s = tw_clock_seconds() + (options->quick ? QUICK_LAPS_S : LAPS_S);
    while (!status && (n_laps < LEAST_LAPS || (n_laps < MOST_LAPS && tw_clock_seconds() < end_s &&
                                               n_laps * run->block < LONGEST_SOUND_S * options->rate))) {
        const double start_s = tw_clock_seconds();
        status = play_block(run, run->place->specimen.exciter, error);
        laps_s[n_laps++] = tw_clock_seconds() - start_s;
    }
    if (status)
        return status;
    tw_sort_doubles(laps_s, (size_t)n_laps);
    timing->step_us = 1e6 * laps_s[n_laps / 2] / run->block;
    const TwCounters counters =
        run->live ? tw_live_counters(run->live).engine : tw_engine_counters(run->player.engine);
    if (run->place->cells == 0)
        run->place->cells = round((double)counters.cell_updates / (double)counters.frames);
    return TW_OK;
}

// A choice that has been timed already takes that time, so that noise cannot set it behind itself.
static TwStatus time_way(Run *run, Way way, TwError *error)
{
    Timing timing, *kept = &run->place->ways[way];
    TwStatus status = start(run, way, &timing, error);
    for (Way known = 0; !status && way == AS_CHOSEN && known < AS_CHOSEN; known++)
        if (run->place->ways[known].step_us > 0 && run->place->ways[known].threads == timing.threads)
            timing = run->place->ways[known];
    if (!status && timing.step_us == 0)
        status = time_laps(run, &timing, error);
    stop(run);
    if (status)
        return status;
    if (kept->step_us > 0) {
        timing.step_us = fmin(timing.step_us, kept->step_us);
        timing.start_ms = fmin(timing.start_ms, kept->start_ms);
    }
    *kept = timing;
    return TW_OK;
}

static TwStatus load_anew(const Map *map, Place *place, Run **run, TwError *error)
{
    *run = calloc(1, sizeof **run);
    if (!*run)
        return TW_OUT_OF_MEMORY(error);
    (*run)->map = map;
    (*run)->place = place;
    const TwStatus status = load(*run, error);
    if (!status)
        cue(*run);
    return status;
}

static void end_run(Run *run)
{
    if (!run)
        return;
    stop(run);
    player_clear(&run->player);
    free(run);
}

// A live engine is never given threads that were not asked for, so it has no choice to judge. What does not
// fit in memory is left blank.
TwStatus map_time(const Map *map, Place *place, TwError *error)
{
    Run *run;
    TwStatus status = load_anew(map, place, &run, error);
    const bool has_choice = *map->hardware[ONE_CORE] && !place->live;
    for (Way way = 0; !status && way < N_WAYS; way++) {
        if (way == AS_CHOSEN ? has_choice : *map->hardware[way] != '\0')
            status = time_way(run, way, error);
        status = status == TW_NO_MEMORY ? TW_OK : status;
    }
    end_run(run);
    return status;
}

static TwStatus try_way(Map *map, Run *run, Way way, TwError *error)
{
    Timing timing;
    TwStatus status = start(run, way, &timing, error);
    const double started_s = tw_clock_seconds();
    if (!status)
        status = play_block(run, true, error);
    if (!status && way == ON_GPU)
        map->gpu_start_ms = timing.start_ms + 1e3 * (tw_clock_seconds() - started_s);
    if (!status)
        snprintf(map->hardware[way], sizeof map->hardware[way], "%s",
                 tw_engine_info(run->player.engine).hardware);
    stop(run);
    return status;
}

TwStatus map_prepare(Map *map, TwError *error)
{
    const TwBackendKind backend = map->options->engine.backend;
    map->process_ms = 1e3 * (double)clock() / CLOCKS_PER_SEC;
    Run *run;
    TwStatus status = load_anew(map, &(Place){.specimen.name = "tom", .block = SHORTEST_BLOCK}, &run, error);
    if (!status && backend != TW_BACKEND_CUDA)
        status = try_way(map, run, ONE_CORE, error);
    if (!status && backend != TW_BACKEND_CUDA && count_cores(map->options) > 1)
        status = try_way(map, run, ALL_CORES, error);
    if (!status && backend != TW_BACKEND_CPU)
        status = try_way(map, run, ON_GPU, error);
    end_run(run);
    if (status != TW_NO_DEVICE || backend != TW_BACKEND_AUTO)
        return status;
    say("leaving out the GPU: %s", error->message);
    return TW_OK;
}
