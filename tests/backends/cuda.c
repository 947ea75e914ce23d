#include "tests/backends/cases.h"
#include "tests/support/gpu.h"
#include "tests/support/measure.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const TwEngineConfig on_the_gpu = {.backend = TW_BACKEND_CUDA};

static void expect_reference(const Case *one, double seconds, TwEngineConfig config)
{
    Sound reference = case_render(one, seconds, (TwEngineConfig){.backend = TW_BACKEND_REFERENCE});
    expect_close(one, "cuda", case_render(one, seconds, config), &reference);
    sound_free(&reference);
}

START_TEST(follows_the_reference_for_a_second)
{
    expect_reference(&cases[_i], 1, on_the_gpu);
}
END_TEST

START_TEST(blocks_and_second_runs_change_no_bit)
{
    static const int blocks[] = {512, 1, 16, 100, 1024};
    Sound first = case_render(&cases[_i], 0.3, on_the_gpu);
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        char variant[32];
        snprintf(variant, sizeof variant, "block %d", blocks[i]);
        expect_same(
            &cases[_i], variant,
            case_render(&cases[_i], 0.3, (TwEngineConfig){.backend = TW_BACKEND_CUDA, .block = blocks[i]}),
            &first);
    }
    sound_free(&first);
}
END_TEST

// Three blocks have to stream the tiles. Late ones expose a missing grid barrier, which no sanitizer sees.
START_TEST(few_or_late_thread_blocks_change_no_bit)
{
    static const char *const settings[][2] = {{"TAUTWAVE_GPU_BLOCKS", "3"},
                                              {"TAUTWAVE_GPU_JITTER_NS", "30000"}};
    Sound first = case_render(&cases[_i], 0.1, on_the_gpu);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        setenv(settings[i][0], settings[i][1], 1);
        const Sound sound = case_render(&cases[_i], 0.1, on_the_gpu);
        unsetenv(settings[i][0]);
        expect_same(&cases[_i], settings[i][0], sound, &first);
    }
    sound_free(&first);
}
END_TEST

#define LARGE(physics)                                                                                       \
    "bodies: {it: {size: [1.9, 1.6], cells: [631, 533], decay: 2, decay_high: 0.5, " physics "}}\n"          \
    "exciters: {e: {type: mallet, at: [0.46, 0.52], mass: 0.1 g, hardness: 0}}\n"                            \
    "pickups: {a: {at: [0.5, 0.5]}, b: {at: [0.97, 0.1]}}\n"

// With a block for each tile, tiles stay in registers. With seven, they are streamed through shared memory.
static const Case large[] = {
    {"a large membrane", 8000, ONE_NOTE, true, LARGE("type: membrane, wave_speed: 16")},
    {"a large clamped plate", 48000, ONE_NOTE, true,
     LARGE("type: plate, edges: clamped, thickness: 0.05 mm")},
};

START_TEST(tiles_that_stay_and_tiles_that_stream_agree)
{
    const Case *one = &large[_i];
    Sound cpu = case_render(one, 0.3, (TwEngineConfig){.backend = TW_BACKEND_CPU});
    Sound staying = case_render(one, 0.3, on_the_gpu);
    setenv("TAUTWAVE_GPU_BLOCKS", "7", 1);
    const Sound streamed = case_render(one, 0.3, on_the_gpu);
    unsetenv("TAUTWAVE_GPU_BLOCKS");
    expect_same(one, "streamed", streamed, &staying);
    expect_close(one, "cuda", staying, &cpu);
    sound_free(&cpu);
}
END_TEST

static const int TILE_HEIGHTS[] = {32, 48, 64, 96, 128};

// Between them, these have rows that are all alike and rows that differ.
static const char *const SURFACES[] = {
    "type: membrane, wave_speed: 16",
    "type: membrane, wave_speed: 16, shape: circle",
    "type: plate, thickness: 0.005 mm",
    "type: plate, thickness: 0.005 mm, edges: clamped",
    "type: plate, thickness: 0.005 mm, edges: free",
    "type: plate, thickness: 0.005 mm, edges: free, nonlinear: 1",
};

// Each height has code of its own. A body with several voices is not cut while it fits one tile. The blow
// is too gentle for chaos.
START_TEST(surfaces_that_just_fill_each_tile_follow_the_reference)
{
    const int cells = TILE_HEIGHTS[_i] - 2;
    for (size_t i = 0; i < sizeof SURFACES / sizeof *SURFACES; i++) {
        char name[96], preset[512];
        snprintf(name, sizeof name, "%d cells, %s", cells, SURFACES[i]);
        snprintf(preset, sizeof preset,
                 "voices: 2\n"
                 "bodies: {it: {%s, per_note: true, cells: %d, size: %d mm, decay: 2, decay_high: 0.5}}\n"
                 "exciters: {e: {type: mallet, mass: 0.01 g, hardness: 0, speed: 0.01}}\n"
                 "pickups: {a: {at: [0.5, 0.05]}, b: {at: [0.4, 0.95]}}\n",
                 SURFACES[i], cells, 3 * (cells + 1));
        expect_reference(&(Case){name, 8000, ONE_NOTE, true, preset}, 0.2, on_the_gpu);
    }
}
END_TEST

// They cover more of it than a tall tile has patches for.
START_TEST(a_membrane_may_be_covered_with_pickups)
{
    char preset[4096] = "bodies: {it: {type: membrane, size: 0.18, cells: 126, wave_speed: 7, decay: 2}}\n"
                        "exciters: {e: {type: impulse}}\npickups:\n";
    for (int i = 0; i < 49; i++)
        snprintf(preset + strlen(preset), sizeof preset - strlen(preset), "  p%d: {at: [%d mm, %d mm]}\n", i,
                 15 + i % 7 * 25, 15 + i / 7 * 25);
    expect_reference(&(Case){"49 pickups", 8000, ONE_NOTE, false, preset}, 0.1, on_the_gpu);
}
END_TEST

// With the pedal down for part of the time, so that all of its strings sound.
START_TEST(the_grand_piano_follows_the_reference)
{
    expect_reference(&(Case){"grand-piano", 48000, PERFORMANCE, true, "grand-piano"}, 0.25, on_the_gpu);
}
END_TEST

// Plays keys a minor third apart for two seconds, up to the end of their octave. None of their partials is
// near another's fundamental.
static int count_in_tune(int lowest, int end, bool pedal)
{
    TwEvent events[5] = {control(0, 64, pedal ? 127 : 0)};
    size_t n_events = 1;
    for (int key = lowest; key < end; key += 3)
        events[n_events++] = note_on(0, key, 80);
    Sound sound = rig_render(&(Take){
        .preset = "grand-piano", .seconds = 2, .events = events, .n_events = n_events, .config = on_the_gpu});
    int n_in_tune = 0;
    for (int key = lowest; key < end; key += 3) {
        const double hz = measure_frequency(clip_of(&sound, 0, 2), key_hz(key), 50);
        n_in_tune += fabs(cents_between(hz, key_hz(key))) < 1;
    }
    sound_free(&sound);
    return n_in_tune;
}

// With the pedal up and down.
START_TEST(eighty_keys_of_the_grand_piano_are_within_a_cent)
{
    enum {
        A0 = 21,
        C8 = 108,
    };
    int n_in_tune = 0;
    for (int octave = A0; octave <= C8; octave += 12)
        for (int lowest = octave; lowest < octave + 3; lowest++)
            n_in_tune += count_in_tune(lowest, octave + 12 > C8 ? C8 + 1 : octave + 12, _i);
    printf("%d keys of the grand piano are within a cent with the pedal %s\n", n_in_tune, _i ? "down" : "up");
    ck_assert_int_ge(n_in_tune, 80);
}
END_TEST

START_TEST(a_buffer_is_one_launch_and_silence_is_none)
{
    const TwEvent events[] = {note_on(5120, 48, 100), note_on(5200, 60, 100), wheel(6000, 4000),
                              note_off(7000, 48)};
    Sound sound = rig_render(
        &(Take){.preset = "piano", .seconds = 0.32, .events = events, .n_events = 4, .config = on_the_gpu});
    ck_assert_uint_eq(sound.counters.kernel_launches, 20);
    sound_free(&sound);
}
END_TEST

static bool is_coupled(const Case *one)
{
    return strstr(one->preset, "type: spring") || strstr(one->preset, "type: bridge") ||
           strstr(one->preset, "type: air");
}

// Under racecheck, islands are by far the slowest. At a low rate, fewer frames carry their sound to the
// pickups.
START_TEST(follows_the_reference_briefly)
{
    const Case *one = &cases[_i];
    const int n_frames = is_coupled(one) && one->rate < 48000 ? 110 : 400;
    expect_reference(one, (double)n_frames / one->rate,
                     (TwEngineConfig){.backend = TW_BACKEND_CUDA, .block = n_frames * 3 / 8});
}
END_TEST

enum {
    N_PARTS = 12
};

// Parts can run side by side. The brief ones are short enough for compute-sanitizer.
static void add_part(Suite *suite, int part)
{
    static char names[N_PARTS][2][24];
    snprintf(names[part][0], sizeof names[part][0], "whole-%d", part);
    snprintf(names[part][1], sizeof names[part][1], "%d", part);
    TCase *whole = tcase_create(names[part][0]), *brief = tcase_create(names[part][1]);
    tcase_set_tags(brief, "brief");
    for (int i = part; i < n_cases; i += N_PARTS) {
        tcase_add_loop_test(whole, follows_the_reference_for_a_second, i, i + 1);
        tcase_add_loop_test(whole, blocks_and_second_runs_change_no_bit, i, i + 1);
        tcase_add_loop_test(whole, few_or_late_thread_blocks_change_no_bit, i, i + 1);
        tcase_add_loop_test(brief, follows_the_reference_briefly, i, i + 1);
    }
    suite_add_tcase(suite, whole);
    suite_add_tcase(suite, brief);
}

Suite *test_suite(void)
{
    require_gpu();
    Suite *suite = suite_create("CUDA");
    TCase *tests = tcase_create("presets");
    tcase_add_test(tests, the_grand_piano_follows_the_reference);
    tcase_add_loop_test(tests, tiles_that_stay_and_tiles_that_stream_agree, 0, sizeof large / sizeof *large);
    tcase_add_loop_test(tests, surfaces_that_just_fill_each_tile_follow_the_reference, 0,
                        sizeof TILE_HEIGHTS / sizeof *TILE_HEIGHTS);
    tcase_add_test(tests, a_membrane_may_be_covered_with_pickups);
    tcase_add_test(tests, a_buffer_is_one_launch_and_silence_is_none);
    suite_add_tcase(suite, tests);
    TCase *tuning = tcase_create("tuning");
    tcase_add_loop_test(tuning, eighty_keys_of_the_grand_piano_are_within_a_cent, 0, 2);
    suite_add_tcase(suite, tuning);
    for (int part = 0; part < N_PARTS; part++)
        add_part(suite, part);
    return suite;
}
