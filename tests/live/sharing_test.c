// Engines of one process on one GPU.
#include "tests/live/player.h"
#include "tests/support/gpu.h"
#include "tests/support/suite.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCK = 128,
    FRAMES = 16 * BLOCK,
    LEAST_VISITS = 4,
};

static const TwEvent notes[] = {{0, 0x90, 60, 60}, {700, 0x90, 64, 50}};
static const TwLiveConfig on_gpu = {.engine = {.backend = TW_BACKEND_CUDA, .block = BLOCK}};

// Both builds of the kernel, and whole and tiled fields.
static const char *const presets[] = {
    "bodies: {it: {type: string, pitch: key}}",
    "bodies: {it: {type: membrane, cells: 140, size: 0.5}}",
    "bodies: {it: {type: plate, edges: free, cells: 20}}",
    "bodies: {it: {type: membrane, cells: 30}}",
};
enum {
    N_PRESETS = sizeof presets / sizeof *presets
};

static Take take_of(int preset)
{
    return (Take){.preset = presets[preset],
                  .settings = {"pickups={p: {gain: -12}}"},
                  .seconds = FRAMES / 48000.0,
                  .events = notes,
                  .n_events = 2,
                  .config = on_gpu.engine};
}

static void find_call(void *driver, const char *name, void *call)
{
    const void *found = dlsym(driver, name);
    ck_assert_ptr_nonnull(found);
    memcpy(call, &found, sizeof found);
}

// Loops: it has none, and it has one.
START_TEST(a_hosts_own_context_stays_current)
{
    int (*init)(unsigned), (*create)(void **, unsigned, int), (*get_current)(void **), (*destroy)(void *);
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY), *own = NULL, *current = NULL;
    find_call(driver, "cuInit", (void *)&init);
    find_call(driver, "cuCtxCreate_v2", (void *)&create);
    find_call(driver, "cuCtxGetCurrent", (void *)&get_current);
    find_call(driver, "cuCtxDestroy_v2", (void *)&destroy);
    ck_assert(init(0) == 0 && (_i == 0 || create(&own, 0, 0) == 0));
    const Take take = take_of(0);
    Sound sound = rig_render(&take);
    Player player = player_new(take, on_gpu);
    ck_assert_int_eq(player_call(&player, FRAMES), TW_OK);
    player_free(&player);
    sound_free(&sound);
    TwSyncReport report;
    ck_assert_int_eq(tw_time_sync_ways(1, &report, NULL), TW_OK);
    ck_assert(get_current(&current) == 0 && (!own || destroy(own) == 0));
    ck_assert_ptr_eq(current, own);
}
END_TEST

// Check's assertions are for the main thread, so this one only counts.
typedef struct Visitor {
    TwInstrument *instruments[N_PRESETS];
    Sound alone[N_PRESETS];
    atomic_int n_visits, n_wrong;
    atomic_bool over;
} Visitor;

static bool renders_as_alone(const TwInstrument *instrument, const Sound *alone)
{
    static float output[2 * FRAMES];
    const TwEngineConfig config = {.backend = TW_BACKEND_CUDA, .block = TW_MAX_BLOCK};
    TwEngine *engine = NULL;
    const bool rendered = tw_engine_new(instrument, &config, &engine, NULL) == TW_OK &&
                          tw_engine_render(engine, notes, 2, NULL, output, FRAMES, NULL) == TW_OK;
    tw_engine_free(engine);
    return rendered &&
           memcmp(output, alone->samples, sizeof(float) * FRAMES * (size_t)alone->n_channels) == 0;
}

static bool leaves_in_mid_note(const TwInstrument *instrument)
{
    float stereo[2 * 4 * BLOCK];
    TwLive *live = NULL;
    const bool played = tw_live_new(instrument, &on_gpu, &live, NULL) == TW_OK &&
                        tw_live_process(live, notes, 1, NULL, stereo, 4 * (size_t)BLOCK) == TW_OK;
    tw_live_free(live);
    return played;
}

static void *visit(void *argument)
{
    Visitor *visitor = argument;
    for (; !visitor->over; visitor->n_visits++) {
        const int preset = visitor->n_visits % N_PRESETS;
        visitor->n_wrong += !renders_as_alone(visitor->instruments[preset], &visitor->alone[preset]) ||
                            !leaves_in_mid_note(visitor->instruments[(preset + 1) % N_PRESETS]);
    }
    return NULL;
}

// The players hold back, so that their blocks are spread over the visits.
static void play_together(Player *players, int n_players, const Visitor *visitor)
{
    for (int frame = 0; frame < FRAMES; frame += BLOCK) {
        while (visitor->n_visits < frame * (LEAST_VISITS + 1) / FRAMES)
            usleep(100);
        for (int p = 0; p < n_players; p++)
            ck_assert_int_eq(player_call(&players[p], BLOCK), TW_OK);
        for (int p = 0; p < n_players; p++)
            player_wait(&players[p]);
    }
}

// A lone player's resident kernel gives way and comes back at each visit.
START_TEST(engines_sound_as_they_do_alone_while_others_come_and_go)
{
    const int n_players = _i == 0 ? 1 : N_PRESETS;
    Visitor visitor = {0};
    Player players[N_PRESETS];
    for (int p = 0; p < N_PRESETS; p++) {
        const Take take = take_of(p);
        visitor.instruments[p] = rig_instrument(&take);
        visitor.alone[p] = rig_play(visitor.instruments[p], &take);
    }
    for (int p = 0; p < n_players; p++)
        players[p] = player_new(take_of(p), on_gpu);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, visit, &visitor), 0);
    play_together(players, n_players, &visitor);
    visitor.over = true;
    pthread_join(thread, NULL);
    ck_assert_int_eq(visitor.n_wrong, 0);
    for (int p = 0; p < n_players; p++) {
        tw_live_free(players[p].live);
        players[p].live = NULL;
    }
    for (int p = 0; p < n_players; p++) {
        expect_render(&players[p], 0);
        player_free(&players[p]);
    }
    for (int p = 0; p < N_PRESETS; p++) {
        tw_instrument_free(visitor.instruments[p]);
        sound_free(&visitor.alone[p]);
    }
}
END_TEST

static uint64_t count_launches(const Take *take)
{
    Sound sound = rig_render(take);
    const uint64_t n_launches = sound.counters.kernel_launches;
    sound_free(&sound);
    return n_launches;
}

START_TEST(a_render_takes_short_turns_only_while_another_engine_plays)
{
    Take take = take_of(3);
    take.config.block = FRAMES;
    const uint64_t alone = count_launches(&take);
    Player player = player_new(take_of(0), on_gpu);
    ck_assert_uint_gt(count_launches(&take), alone);
    player_free(&player);
    ck_assert_uint_eq(count_launches(&take), alone);
}
END_TEST

static Player stayers[2];

// Registered before the module is loaded, so it runs after the CUDA runtime has shut down, as a host's static
// destructors do.
static void use_stayers(void)
{
    for (int p = 0; p < 2 && stayers[p].live; p++) {
        float stereo[2 * BLOCK];
        TwLive *late = NULL;
        if (tw_live_process(stayers[p].live, NULL, 0, NULL, stereo, BLOCK) != TW_DEVICE_FAILED ||
            tw_live_new(stayers[p].instrument, &on_gpu, &late, NULL) != TW_NO_DEVICE)
            abort();
        player_free(&stayers[p]);
    }
}

START_TEST(the_process_may_exit_while_engines_play)
{
    for (int p = 0; p < 2; p++) {
        stayers[p] = player_new(take_of(p), on_gpu);
        ck_assert_int_eq(player_call(&stayers[p], FRAMES), TW_OK);
    }
}
END_TEST

Suite *test_suite(void)
{
    if (atexit(use_stayers) != 0)
        abort();
    require_gpu();
    Suite *suite = suite_create("Sharing a GPU");
    TCase *tests = tcase_create("sharing");
    tcase_add_loop_test(tests, engines_sound_as_they_do_alone_while_others_come_and_go, 0, 2);
    tcase_add_test(tests, a_render_takes_short_turns_only_while_another_engine_plays);
    if (dlopen("libcuda.so.1", RTLD_LAZY))
        tcase_add_loop_test(tests, a_hosts_own_context_stays_current, 0, 2);
    tcase_add_test(tests, the_process_may_exit_while_engines_play);
    suite_add_tcase(suite, tests);
    return suite;
}
