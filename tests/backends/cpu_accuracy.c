#include "tests/backends/cases.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

// A sanitized build leaves the instruction sets that it does not check to the plain build, which has the same
// machine code for them. cpu_repeats.c still plays every case on each.
static void expect_accuracy(const Case *one, double seconds)
{
    TwInstrument *instrument = case_instrument(one);
    Sound reference =
        case_play(one, instrument, seconds, (TwEngineConfig){.backend = TW_BACKEND_REFERENCE, .threads = 1});
    for (size_t i = 0; tw_instruction_set(i); i++) {
        if (strstr(UNSANITIZED_BUILDS, tw_instruction_set(i)))
            continue;
        const TwEngineConfig config = {.instruction_set = tw_instruction_set(i), .threads = 1};
        expect_close(one, config.instruction_set, case_play(one, instrument, seconds, config), &reference);
    }
    sound_free(&reference);
    tw_instrument_free(instrument);
}

START_TEST(every_instruction_set_follows_the_reference_for_a_second)
{
    expect_accuracy(&cases[_i], 1);
}
END_TEST

// Among them, these give each instruction set rows of an odd and of an even number of vectors.
START_TEST(a_cascade_follows_the_reference_at_any_width)
{
    static const int widths[] = {6, 13, 22, 33, 46};
    char preset[512];
    snprintf(preset, sizeof preset,
             "bodies: {it: {type: plate, edges: free, nonlinear: 1, thickness: 0.5 mm, size: [%g, 0.2], "
             "cells: [%d, 9]}}\nexciters: {e: {type: mallet, at: [0.3, 0.4], mass: 10 g, hardness: 0.3}}\n",
             0.022 * widths[_i], widths[_i]);
    expect_accuracy(&(Case){"a nonlinear strip", 16000, ONE_NOTE, true, preset}, 0.02);
}
END_TEST

// Each instruction set deals its rows into vectors, and pads them with two cells.
START_TEST(a_box_that_nearly_fills_its_vectors_follows_the_reference)
{
    const Case one = {"a padded box", 8000, ONE_NOTE, false,
                      "bodies: {it: {type: room, size: [7.8, 0.5, 0.6], cells: [78, 5, 6], rate: 1000, "
                      "wave_speed: 55}}\nexciters: {e: {type: impulse, at: [0.99, 0.4, 0.3]}}\n"
                      "pickups: {a: {at: [0.99, 0.9, 0.9]}, b: {at: [0.01, 0.1, 0.6]}}\n"};
    expect_accuracy(&one, 0.5);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("CPU accuracy");
    TCase *tests = tcase_create("cases");
    tcase_add_loop_test(tests, every_instruction_set_follows_the_reference_for_a_second, 0, n_cases);
    tcase_add_loop_test(tests, a_cascade_follows_the_reference_at_any_width, 0, 5);
    tcase_add_test(tests, a_box_that_nearly_fills_its_vectors_follows_the_reference);
    suite_add_tcase(suite, tests);
    return suite;
}
