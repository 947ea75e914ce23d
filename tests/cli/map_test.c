// `bench map`, what it makes of its times, and the model behind `--backend auto`. Nothing depends on speed.
#include "engine/backends/backends.h"
#include "host/cli/map/map.h"
#include "tests/cli/program.h"

#include <math.h>
#include <string.h>

START_TEST(a_tiny_map_times_each_place_and_draws_its_chart)
{
    const cJSON *report =
        report_of("bench map membrane strings --quick --backend cpu --threads 2 --max-cells 200 -o map.png");
    static const char *const names[] = {"membrane, 10x10",  "membrane, 11x11", "membrane, 12x12",
                                        "membrane, 13x13",  "membrane, 14x14", "strings, 1 of 100",
                                        "strings, 2 of 100"};
    static const double cells[] = {100, 121, 144, 169, 196, 100, 200};
    ck_assert_int_eq(cJSON_GetArraySize(item_at(report, "places")), COUNT(names));
    const cJSON *place = item_at(report, "places")->child;
    for (int i = 0; place; i++, place = place->next) {
        ck_assert_str_eq(text_at(place, "place"), names[i]);
        ck_assert_double_eq(number_at(place, "cells"), cells[i]);
        ck_assert_double_gt(number_at(item_at(place, "one_core"), "us_per_step"), 0);
        ck_assert_double_eq(number_at(item_at(place, "all_cores"), "threads"), 2);
        ck_assert_double_ge(number_at(place, "auto_over_best"), 1);
        ck_assert_ptr_null(cJSON_GetObjectItem(place, "gpu"));
    }
    ck_assert_mem_eq(read_bytes("map.png", NULL), "\x89PNG", 4);
}
END_TEST

START_TEST(the_table_has_live_blocks)
{
    const Outcome outcome =
        succeed("bench map blocks --quick --backend cpu --threads 1 --max-cells 6400 --passes 2");
    ASSERT_CONTAINS(outcome.out, "strings, 64 of 100, render 32 ");
    const char *row = "\nstrings, 64 of 100, live 4096 ";
    ASSERT_CONTAINS(outcome.out, row);
    ck_assert_ptr_null(strstr(strstr(outcome.out, row) + 1, row));  // Only the last pass prints.
}
END_TEST

static const struct {
    const char *arguments;
    int status;
    const char *cause;
} REFUSALS[] = {
    {"bench map membrain", 2, "did you mean"},
    {"bench map -o map.svg", 2, "name a .png"},
    {"bench map --backend reference", 2, "cpu or cuda"},
    {"bench map room --max-cells 10", 1, "raise --max-cells"},
    {"bench map kinds -o map.png", 1, "ladders"},
};

START_TEST(a_map_that_cannot_be_made_is_refused)
{
    assert_refused(program_wait(program_start(REFUSALS[_i].arguments, NULL)), REFUSALS[_i].status,
                   REFUSALS[_i].cause);
}
END_TEST

static Options options;
static Map map;

static void lay_out(const char *part)
{
    options = (Options){.rate = RATE};
    map.options = &options;
    map.n_places = 0;
    for (size_t i = 0; map_part(i); i++)
        if (!part || strcmp(map_part(i), part) == 0)
            map_lay_out(&map, i);
}

static TwInstrument *instrument_of(const char *text)
{
    TwPreset *preset;
    TwInstrument *instrument = NULL;
    TwError error;
    ck_assert_msg(tw_preset_parse(text, strlen(text), "map", NULL, 0, &preset, &error) == TW_OK &&
                      tw_instrument_new(preset, RATE, &instrument, &error) == TW_OK,
                  "%s: %s", text, error.message);
    tw_preset_free(preset);
    return instrument;
}

START_TEST(the_whole_map_fits_and_its_kinds_load)
{
    lay_out(NULL);
    ck_assert_int_lt(map.n_places, MOST_PLACES);
    for (const Place *place = map.places; place < end_of_part(&map, map.places); place++)
        tw_instrument_free(instrument_of(specimen_preset(&place->specimen).text));
}
END_TEST

// A core takes a nanosecond for a cell, and twice that from 100 x 100 on. The GPU always takes 2 us.
static void invent_times(void)
{
    lay_out("membrane");
    for (Place *place = map.places; place < map.places + map.n_places; place++) {
        const double cells = specimen_cells(&place->specimen);
        place->ways[ONE_CORE] = (Timing){cells * (cells < 1e4 ? 1e-3 : 2e-3), 1, 8 * cells, 1};
        place->ways[ON_GPU] = (Timing){.step_us = 2, .start_ms = 1};
        place->ways[AS_CHOSEN] = place->ways[ONE_CORE];
    }
}

START_TEST(cliffs_and_the_crossing_are_found)
{
    invent_times();
    int n_cliffs = 0;
    for (const Place *place = map.places; place < map.places + map.n_places; place++) {
        const Growth rung = rung_growth(&map, place, ONE_CORE);
        n_cliffs += rung.ratio > MOST_FOR_A_RUNG;
        ck_assert(rung.ratio <= MOST_FOR_A_RUNG ||
                  (rung.from->specimen.cells[0] < 100 && place->specimen.cells[0] >= 100));
    }
    ck_assert_int_eq(n_cliffs, 1);
    ck_assert_double_eq_tol(tenfold_growth(&map, map.places, ONE_CORE, STEP_TIME).ratio, 20, 1e-9);
    ck_assert_double_eq_tol(tenfold_growth(&map, map.places, ONE_CORE, MEMORY).ratio, 10, 1e-9);
    const Place *passed = gpu_overtakes(&map, map.places, ONE_CORE);
    ck_assert(specimen_cells(&passed[-1].specimen) <= 2000 && specimen_cells(&passed->specimen) > 2000);
    ck_assert_ptr_null(gpu_overtakes(&map, map.places, ALL_CORES));
}
END_TEST

START_TEST(a_short_job_counts_the_start_of_the_gpu)
{
    invent_times();
    const Place *place = gpu_overtakes(&map, map.places, ONE_CORE) + 3;
    map.gpu_start_ms = 500;
    ck_assert_double_eq_tol(behind_best(&map, place), place->ways[ONE_CORE].step_us / 2, 1e-9);
    options.seconds = 1;
    ck_assert_double_eq(behind_best(&map, place), 1);
}
END_TEST

#define DRUM(cells, size) "bodies: {a: {type: membrane, cells: " #cells ", size: " #size ", decay: 20}}"
#define ROOM(absorption) "bodies: {a: {type: room, cells: 21, size: 0.273, absorption: " absorption "}}"
#define STRINGS "voices: 2048\nbodies: {a: {type: string, pitch: key, decay: 5}}"

// None is a close call.
static const struct {
    const char *preset;
    double seconds;
    int threads, n_keys;
    bool rings_out, on_gpu;
} CHOICES[] = {
    {DRUM(30, 0.1), 3600, 1, 1, false, false},
    {DRUM(250, 0.8), 0.1, 1, 1, false, false},
    {DRUM(250, 0.8), 0.1, 1, 1, true, true},
    {DRUM(250, 0.8), 60, 16, 1, false, true},
    {DRUM(250, 0.8), 0, 1, 1, false, false},
    {DRUM(1000, 3.1), 0, 16, 1, false, true},
    {DRUM(1000, 3.1), 0.01, 16, 1, false, false},
    {ROOM("0.01"), 3600, 1, 1, false, false},
    {ROOM("[0.01, 0.02]"), 3600, 1, 1, false, true},
    {STRINGS, 5, 1, 1, false, false},
    {STRINGS, 5, 1, 80, false, true},
};

START_TEST(auto_weighs_the_work_against_the_start_of_a_gpu)
{
    TwKeyUse keys[TW_KEYS] = {{0}};
    const int channels = CHOICES[_i].n_keys > 1 ? 8 : 1;
    for (int i = 0; i < CHOICES[_i].n_keys; i++)
        keys[30 + i] = (TwKeyUse){channels, channels, channels * CHOICES[_i].seconds};
    const TwEngineConfig config = {.threads = CHOICES[_i].threads,
                                   .workload = {CHOICES[_i].seconds, CHOICES[_i].rings_out, keys}};
    TwInstrument *instrument = instrument_of(CHOICES[_i].preset);
    ck_assert_int_eq(tw_gains_from_gpu(instrument, &config, NULL), CHOICES[_i].on_gpu);
    tw_instrument_free(instrument);
}
END_TEST

START_TEST(keys_are_counted_up_to_the_end_of_the_render)
{
    const Note notes[] = {{0, 60, 100, 0, 1}, {0, 60, 100, 2, 1}, {1, 60, 100, 2.5, 9}, {0, 62, 100, 5, 1}};
    Performance performance;
    ck_assert_int_eq(
        performance_arrange(&performance, &(Score){&(TwSong){0}, ALL_MIDI_CHANNELS, notes, 4}, RATE, NULL),
        TW_OK);
    TwKeyUse keys[TW_KEYS] = {{0}};
    performance_count_keys(&performance, 4 * (uint64_t)RATE, RATE, keys);
    ck_assert(keys[60].notes == 3 && keys[60].channels == 2 && keys[62].notes == 0);
    ck_assert_double_eq_tol(keys[60].held_s, 3.5, 1e-9);
    performance_clear(&performance);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli_map");
    TCase *tests = program_case(suite, "map");
    tcase_add_test(tests, a_tiny_map_times_each_place_and_draws_its_chart);
    tcase_add_test(tests, the_table_has_live_blocks);
    tcase_add_loop_test(tests, a_map_that_cannot_be_made_is_refused, 0, COUNT(REFUSALS));
    tcase_add_test(tests, the_whole_map_fits_and_its_kinds_load);
    tcase_add_test(tests, cliffs_and_the_crossing_are_found);
    tcase_add_test(tests, a_short_job_counts_the_start_of_the_gpu);
    tcase_add_loop_test(tests, auto_weighs_the_work_against_the_start_of_a_gpu, 0, COUNT(CHOICES));
    tcase_add_test(tests, keys_are_counted_up_to_the_end_of_the_render);
    suite_add_tcase(suite, tests);
    return suite;
}
