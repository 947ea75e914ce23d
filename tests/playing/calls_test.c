// How time is cut into calls and blocks changes nothing.
#include "tests/playing/storm.h"

static const struct {
    int block, threads, n_lengths;
    size_t lengths[8];
} ways[] = {
    {16, 1, 1, {1}},
    {100, 1, 1, {STORM_FRAMES}},
    {TW_MAX_BLOCK, 2, 1, {STORM_FRAMES}},
    {512, 1, 8, {0, 64, 0, 1, 63, 1500, 0, 7}},
};

static void assert_same_counters(TwCounters counters, TwCounters expected)
{
    ck_assert_uint_eq(counters.frames, expected.frames);
    ck_assert_uint_eq(counters.notes, expected.notes);
    ck_assert_uint_eq(counters.notes_not_taken, expected.notes_not_taken);
    ck_assert_uint_eq(counters.notes_too_high, expected.notes_too_high);
    ck_assert_uint_eq(counters.voices_stolen, expected.voices_stolen);
    ck_assert_uint_eq(counters.bends_clamped, expected.bends_clamped);
    ck_assert_uint_eq(counters.cell_updates, expected.cell_updates);
    ck_assert_int_eq(counters.sounding_voices, expected.sounding_voices);
    ck_assert(counters.silent == expected.silent);
    ck_assert_uint_eq(counters.silent_since, expected.silent_since);
}

// The loop index is the storm's seed.
START_TEST(a_storm_gives_the_same_bytes_and_counters_however_it_is_cut)
{
    Take take = storm(_i);
    const Sound *expected = play(take);
    const double loudest = peak(expected, 0, take.seconds);
    ck_assert_msg(loudest > 1e-4 && loudest < 100, "the peak is %g", loudest);

    static float output[STORM_FRAMES * STORM_CHANNELS];
    for (int i = 0; i < COUNT(ways); i++) {
        take.config.block = ways[i].block;
        take.config.threads = ways[i].threads;
        TwEngine *engine = stage_engine(take);
        ck_assert_int_eq(storm_render(engine, &take, ways[i].lengths, ways[i].n_lengths, output), TW_OK);
        const Sound sound = {output, STORM_FRAMES, STORM_CHANNELS, RATE, tw_engine_counters(engine)};
        ck_assert_msg(same_bytes(&sound, expected), "way %d differs by %g", i,
                      misfit(&sound, 1, expected, 0, NULL));
        assert_same_counters(sound.counters, expected->counters);
    }
}
END_TEST

START_TEST(after_any_storm_all_sound_off_leaves_nothing)
{
    const Take take = storm(N_STORM_PRESETS + _i);
    TwEngine *engine = stage_engine(take);
    static float output[STORM_FRAMES * STORM_CHANNELS];
    const size_t n_frames = take.events[take.n_events - 1].frame + 1;
    ck_assert_int_eq(tw_engine_render(engine, take.events, take.n_events, take.input, output, n_frames, NULL),
                     TW_OK);
    ck_assert(!tw_engine_counters(engine).silent);

    TwEvent panic[16];
    for (int channel = 0; channel < COUNT(panic); channel++)
        panic[channel] = on_channel(channel, control(0, ALL_SOUND_OFF, 0));
    ck_assert_int_eq(tw_engine_render(engine, panic, COUNT(panic), NULL, output, FADE + 64, NULL), TW_OK);
    ck_assert(tw_engine_counters(engine).silent);
    ck_assert_int_eq(tw_engine_counters(engine).sounding_voices, 0);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = stage_suite("calls", &tests);
    tcase_add_loop_test(tests, a_storm_gives_the_same_bytes_and_counters_however_it_is_cut, 0, N_STORMS);
    tcase_add_loop_test(tests, after_any_storm_all_sound_off_leaves_nothing, 0, N_STORM_PRESETS);
    return suite;
}
