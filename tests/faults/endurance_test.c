// Engines that have played for long.
#include "engine/live/inside.h"
#include "tests/faults/band.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

enum {
    BLOCK = 50,
    FRAMES = 40 * BLOCK,
    SAMPLES = 2 * FRAMES,
    CYCLE = 320,  // Frames, after which ticks and the steps of the band's rooms fall alike.
};

// Frames at which something of 32 bits overflows: their count, then a slow room's steps. The last is a year
// at the highest rate.
static const int64_t LIMITS[] = {1LL << 31, 1LL << 32, (1LL << 31) * BAND_RATE / BAND_ROOM_RATE,
                                 (1LL << 32) * BAND_RATE / BAND_ROOM_RATE, 365LL * 86400 * TW_MAX_RATE};

static void age_engine(TwEngine *engine, int64_t n_frames)
{
    engine->player.now += n_frames;
    engine->player.next_tick += n_frames;
    engine->aligner.mixed += n_frames;
}

// Its ring has no thread.
static void age_live(TwLive *live, int64_t n_frames)
{
    age_engine(live->engine, n_frames);
    live->now = live->muted_until = n_frames;
    live->guard.now = (unsigned)n_frames;
    live->n_times = live->n_times_taken = (uint64_t)n_frames;
    TwMailbox *mailbox = tw_ring_mailbox(live->ring);
    mailbox->answered = live->ring->collected = (uint32_t)(n_frames + FRAMES / 2 - FRAMES / BLOCK / 2);
    mailbox->posted = mailbox->answered * TW_RING_ONE_REQUEST;
}

// Everything glides or fades while the limit passes.
static void play_at(const TwInstrument *instrument, TwBackendKind backend, bool is_live, int64_t age,
                    float *sound)
{
    const TwEvent events[] = {note_on(3, BAND_KEY, 100),
                              control(500, 7, 60),
                              wheel(600, 3000),
                              control(700, 20, 99),
                              note_on(800, BAND_KEY + 1, 90),
                              note_off(900, BAND_KEY),
                              note_on(1500, BAND_KEY, 70)};
    const size_t n_events = sizeof events / sizeof *events;
    const TwLiveConfig config = {.engine = {.backend = backend, .block = BLOCK, .threads = 1}};
    TwLive *live = NULL;
    TwEngine *engine = NULL;
    if (is_live) {
        ck_assert_int_eq(tw_live_new(instrument, &config, &live, NULL), TW_OK);
        age_live(live, age);
        ck_assert_int_eq(tw_live_process(live, events, n_events, NULL, sound, FRAMES), TW_OK);
    } else {
        ck_assert_int_eq(tw_engine_new(instrument, &config.engine, &engine, NULL), TW_OK);
        age_engine(engine, age);
        ck_assert_int_eq(tw_engine_render(engine, events, n_events, NULL, sound, FRAMES, NULL), TW_OK);
    }
    ck_assert_uint_eq(tw_engine_counters(is_live ? live->engine : engine).frames, (uint64_t)age + FRAMES);
    tw_live_free(live);
    tw_engine_free(engine);
}

static double distance(const float *sound, const float *other, size_t n_samples)
{
    double most = 0;
    for (size_t i = 0; i < n_samples; i++) {
        const double gap = fabs((double)sound[i] - (other ? other[i] : 0));
        most = gap <= most ? most : gap;
    }
    return most;
}

static void expect_ageless(const TwInstrument *instrument, TwBackendKind backend, bool is_live)
{
    float young[SAMPLES] = {0};
    play_at(instrument, backend, is_live, CYCLE, young);
    ck_assert_double_gt(distance(young, NULL, SAMPLES), 0);
    for (size_t i = 0; i < sizeof LIMITS / sizeof *LIMITS; i++) {
        float old[SAMPLES] = {0};
        play_at(instrument, backend, is_live, (LIMITS[i] - FRAMES / 2 + CYCLE) / CYCLE * CYCLE, old);
        ck_assert_msg(distance(old, young, SAMPLES) == 0, "back end %d, live %d, limit %zu", backend, is_live,
                      i);
    }
}

START_TEST(no_bit_changes_as_the_clocks_pass_their_limits)
{
    TwInstrument *instrument = rig_instrument(&(Take){.preset = BAND[_i], .rate = BAND_RATE});
    expect_ageless(instrument, TW_BACKEND_CPU, false);
    expect_ageless(instrument, TW_BACKEND_CPU, true);
    if (tw_gpus_present().count > 0)
        expect_ageless(instrument, TW_BACKEND_CUDA, false);
    tw_instrument_free(instrument);
}
END_TEST

enum {
    BAR = 8192,
    NOTES = 32,  // In a bar.
    STEP = BAR / NOTES,
    N_BARS = 60,
};

// The board never rests, and voices are stolen. A drift in pitch or DC would part late bars from early ones.
START_TEST(a_bar_of_dense_playing_sounds_the_same_much_later)
{
    TwEvent events[4 * NOTES];
    for (uint32_t i = 0; i < NOTES; i++) {
        events[4 * i] = note_on(i * STEP, 40 + (int)(i * 11 % NOTES), 127 - (int)i);
        events[4 * i + 1] = wheel(i * STEP + 10, (int)(i % 5) * 900 - 1800);
        events[4 * i + 2] = control(i * STEP + 20, 64, i < NOTES / 2 ? 127 : 0);
        events[4 * i + 3] = note_off(i * STEP + 200, 40 + (int)(i * 11 % NOTES));
    }
    TwInstrument *instrument =
        rig_instrument(&(Take){.preset = "piano", .settings = {"voices=12"}, .rate = BAND_RATE});
    TwEngine *engine;
    ck_assert_int_eq(
        tw_engine_new(instrument, &(TwEngineConfig){.backend = TW_BACKEND_CPU, .threads = 1}, &engine, NULL),
        TW_OK);
    static float early[2 * BAR], late[2 * BAR];
    for (int bar = 0; bar < N_BARS; bar++)
        tw_engine_render(engine, events, sizeof events / sizeof *events, NULL, bar < 8 ? early : late, BAR,
                         NULL);
    ck_assert_uint_gt(tw_engine_counters(engine).voices_stolen, 0);
    ck_assert_double_lt(distance(late, early, 2 * (size_t)BAR),
                        1e-4 * distance(early, NULL, 2 * (size_t)BAR));
    tw_engine_free(engine);
    tw_instrument_free(instrument);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("endurance");
    TCase *tests = tcase_create("endurance");
    tcase_add_loop_test(tests, no_bit_changes_as_the_clocks_pass_their_limits, 0, BAND_SIZE);
    tcase_add_test(tests, a_bar_of_dense_playing_sounds_the_same_much_later);
    suite_add_tcase(suite, tests);
    return suite;
}
