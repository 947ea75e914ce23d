// Measures the built or installed plugins. FOLDER holds lv2/ and clap/.
//
//     plugin_bench FOLDER scan
//     plugin_bench FOLDER speed PRESET BLOCK SECONDS
//     plugin_bench FOLDER crowd PRESET BLOCK SECONDS INSTANCES
//
// `speed` bounces against the loop that `tautwave render` times, on the back end that the plugin took.
// `crowd` plays at the pace of the audio from one thread, while another makes and frees one more instance
// again and again.
#include "base/clock.h"
#include "base/cores.h"
#include "host/common/basics.h"
#include "host/common/choose.h"
#include "tests/plugins/host.h"

#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RATE = 48000,
    N_FORMATS = 2,
    ROUNDS = 7,
    STRIKE_FRAMES = 12288,  // Between notes.
    MOST_INSTANCES = 64,
};

static const Format *const FORMATS[N_FORMATS] = {&lv2_format, &clap_format};

typedef struct Bench {
    const void *entries[N_FORMATS];
    const char *source;
    TwInstrument *instrument;
    PluginKind kind;
    int first_key;
    uint32_t block;
    double seconds;
    float noise[2 * TW_MAX_BLOCK];
    atomic_bool is_over;
    int n_visits;
} Bench;

static const void *open_entry(const char *folder, const Format *format)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, format->file);
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    HOST_CHECK(module);
    return dlsym(module, format->entry);
}

static int scan(const char *folder)
{
    for (int i = 0; i < N_FORMATS; i++) {
        const double start_us = tw_clock_us();
        const void *entry = open_entry(folder, FORMATS[i]);
        for (PluginKind kind = 0; kind < N_PLUGIN_KINDS; kind++)
            host_free(host_new(FORMATS[i], entry, kind, RATE, TW_MAX_BLOCK));
        printf("%s: %.1f ms to load it, and to make and free both plugins\n", FORMATS[i]->name,
               1e-3 * (tw_clock_us() - start_us));
    }
    const bool has_gpu_code = dlopen("libtautwave-cuda.so", RTLD_LAZY | RTLD_NOLOAD) ||
                              dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    printf("GPU code was %sloaded\n", has_gpu_code ? "" : "not ");
    return has_gpu_code;
}

static Host *start(const Bench *bench, int format)
{
    Host *host = host_new(FORMATS[format], bench->entries[format], bench->kind, RATE, bench->block);
    if (!host->format->choose(host, bench->source) || !host_activate(host))
        fputs(host->log, stderr);
    HOST_CHECK(host->is_active);
    return host;
}

// Four keys in turn, which ring on. False if none is struck in this block.
static bool note_in(const Bench *bench, uint64_t block, TwEvent *note)
{
    const uint64_t first = block * bench->block, strike = (first + STRIKE_FRAMES - 1) / STRIKE_FRAMES;
    const int key = bench->first_key + 2 * (int)(strike % 4);
    *note = (TwEvent){(uint32_t)(strike * STRIKE_FRAMES - first), 0x90, (uint8_t)key, 60};
    return bench->kind == PLUGIN_INSTRUMENT && note->frame < bench->block;
}

static uint64_t count_blocks(const Bench *bench)
{
    return (uint64_t)ceil(bench->seconds * RATE / bench->block);
}

static void play(const Bench *bench, Host *host, uint64_t block)
{
    TwEvent note;
    if (note_in(bench, block, &note))
        host_send(host, note.frame, note.status, note.data1, note.data2);
    for (int side = 0; side < 2 && bench->kind == PLUGIN_EFFECT; side++)
        memcpy(host->channels[side], bench->noise + side * TW_MAX_BLOCK, bench->block * sizeof(float));
    host->format->run(host, bench->block);
}

// Held to one core, it counts only its own time, and so can measure on a busy machine.
static double now_s(void)
{
    struct timespec now;
    clock_gettime(tw_count_cores() == 1 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// As with a render, making the engine is not counted.
static double time_bounce(const Bench *bench, Host *host)
{
    HOST_CHECK(host_activate(host));
    host->is_bouncing = true;
    host_run(host, NULL, NULL, 1);
    const double start_s = now_s();
    for (uint64_t block = 0; block < count_blocks(bench); block++)
        play(bench, host, block);
    return now_s() - start_s;
}

static double time_render(const Bench *bench, TwBackendKind backend)
{
    static float output[TW_MAX_CHANNELS * TW_MAX_BLOCK];
    const TwEngineConfig config = {.backend = backend,
                                   .block = (int)bench->block,
                                   .n_input_channels = bench->kind == PLUGIN_EFFECT ? 2 : 0};
    TwEngine *engine;
    HOST_CHECK(tw_engine_new(bench->instrument, &config, &engine, NULL) == TW_OK);
    const double start_s = now_s();
    for (uint64_t block = 0; block < count_blocks(bench); block++) {
        TwEvent note;
        const bool has_note = note_in(bench, block, &note);
        HOST_CHECK(tw_engine_render(engine, &note, has_note, bench->noise, output, bench->block, NULL) ==
                   TW_OK);
    }
    const double time_s = now_s() - start_s;
    tw_engine_free(engine);
    return time_s;
}

// Other programs only ever add time, so each counts at its fastest.
static int speed(const Bench *bench)
{
    for (int i = 0; i < N_FORMATS; i++) {
        Host *host = start(bench, i);
        HOST_CHECK(host->n_errors == 0 || host_logged(host, "a bounce plays it"));
        const bool is_on_gpu = host_logged(host, "plays on the GPU");
        double plugin_s = INFINITY, render_s = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            render_s = fmin(render_s, time_render(bench, is_on_gpu ? TW_BACKEND_CUDA : TW_BACKEND_CPU));
            plugin_s = fmin(plugin_s, time_bounce(bench, host));
        }
        printf("%-4s %s on the %s, block %4u: %8.2f ms, render %8.2f ms, ratio %.3f\n", FORMATS[i]->name,
               bench->source, is_on_gpu ? "GPU" : "CPU", bench->block, 1e3 * plugin_s, 1e3 * render_s,
               plugin_s / render_s);
        host_free(host);
    }
    return EXIT_SUCCESS;
}

static void await_block(const Bench *bench, double start_s, uint64_t block)
{
    const double left_s = start_s + (double)block * bench->block / RATE - tw_clock_seconds();
    if (left_s > 0)
        tw_clock_sleep(left_s);
}

static void *visit(void *argument)
{
    Bench *bench = argument;
    for (; !bench->is_over; bench->n_visits++) {
        Host *host = start(bench, bench->n_visits % N_FORMATS);
        const double start_s = tw_clock_seconds();
        for (uint64_t block = 0; block * bench->block < RATE / 20; block++) {
            await_block(bench, start_s, block);
            play(bench, host, block);
        }
        host_free(host);
    }
    return NULL;
}

// Returns the periods in which the calls together took longer than a period.
static int play_together(const Bench *bench, Host *const *hosts, int n_hosts, double *longest_us)
{
    int n_overruns = 0;
    const double start_s = tw_clock_seconds();
    for (uint64_t block = 0; block < count_blocks(bench); block++) {
        await_block(bench, start_s, block);
        const double began_us = tw_clock_us();
        for (int i = 0; i < n_hosts; i++)
            play(bench, hosts[i], block);
        const double time_us = tw_clock_us() - began_us;
        *longest_us = fmax(*longest_us, time_us);
        n_overruns += time_us > block_period_us((int)bench->block, RATE);
    }
    return n_overruns;
}

// A plugin logs its late blocks when it is deactivated.
static long count_late(Host *host)
{
    static const char lead[] = "late blocks: ";
    host->format->deactivate(host);
    host->is_active = false;
    long n_late = 0;
    for (const char *next = host->log; (next = strstr(next, lead)); next++)
        n_late += strtol(next + strlen(lead), NULL, 10);
    return n_late;
}

static int crowd(Bench *bench, int n_hosts)
{
    HOST_CHECK(n_hosts >= 1 && n_hosts <= MOST_INSTANCES);
    Host *hosts[MOST_INSTANCES];
    for (int i = 0; i < n_hosts; i++)
        hosts[i] = start(bench, i % N_FORMATS);
    pthread_t visitor;
    HOST_CHECK(pthread_create(&visitor, NULL, visit, bench) == 0);
    double longest_us = 0;
    const int n_overruns = play_together(bench, hosts, n_hosts, &longest_us);
    bench->is_over = true;
    pthread_join(visitor, NULL);
    long n_late = 0;
    int n_on_gpu = 0;
    for (int i = 0; i < n_hosts; i++) {
        n_late += count_late(hosts[i]);
        n_on_gpu += host_logged(hosts[i], "plays on the GPU") && !host_logged(hosts[i], "moves to the CPU") &&
                    hosts[i]->n_errors == 0;
        if (i == 0)
            fputs(hosts[i]->log, stdout);
        host_free(hosts[i]);
    }
    printf("%d of %d instances of %s on the GPU, %.0f s at block %u, %d others came and went: %ld late "
           "blocks, %d overruns, longest period %.0f us\n",
           n_on_gpu, n_hosts, bench->source, bench->seconds, bench->block, bench->n_visits, n_late,
           n_overruns, longest_us);
    return n_on_gpu < n_hosts || n_late > 0 || n_overruns > 0;
}

static bool prepare(Bench *bench, const char *folder)
{
    TwPreset *preset = NULL;
    TwError error;
    if (tw_preset_load(bench->source, NULL, 0, &preset, &error) != TW_OK ||
        tw_instrument_new(preset, RATE, &bench->instrument, &error) != TW_OK) {
        fprintf(stderr, "plugin_bench: %s\n", error.message);
        tw_preset_free(preset);
        return false;
    }
    bench->kind = tw_preset_info(preset).takes_input ? PLUGIN_EFFECT : PLUGIN_INSTRUMENT;
    bench->first_key = tw_instrument_info(bench->instrument).default_key;
    tw_preset_free(preset);
    uint32_t seed = 0;
    for (int i = 0; i < 2 * TW_MAX_BLOCK; i++)
        bench->noise[i] = next_noise(&seed);
    for (int i = 0; i < N_FORMATS; i++)
        bench->entries[i] = open_entry(folder, FORMATS[i]);
    return true;
}

int main(int argc, char **argv)
{
    static Bench bench;
    if (argc == 3 && strcmp(argv[2], "scan") == 0)
        return scan(argv[1]);
    const bool is_crowd = argc == 7 && strcmp(argv[2], "crowd") == 0;
    if (!is_crowd && (argc != 6 || strcmp(argv[2], "speed") != 0)) {
        fputs("usage: plugin_bench FOLDER scan | speed PRESET BLOCK SECONDS | crowd PRESET BLOCK SECONDS "
              "INSTANCES\n",
              stderr);
        return 2;
    }
    bench.source = argv[3];
    bench.block = (uint32_t)strtoul(argv[4], NULL, 10);
    bench.seconds = strtod(argv[5], NULL);
    if (bench.block < MIN_BLOCK || bench.block > TW_MAX_BLOCK || !(bench.seconds > 0)) {
        fprintf(stderr, "plugin_bench: BLOCK must be %d to %d, and SECONDS above 0\n", MIN_BLOCK,
                TW_MAX_BLOCK);
        return 2;
    }
    if (!prepare(&bench, argv[1]))
        return 1;
    const int status = is_crowd ? crowd(&bench, (int)strtol(argv[6], NULL, 10)) : speed(&bench);
    tw_instrument_free(bench.instrument);
    return status;
}
