// `tautwave bench latency`. A busy machine may make any block miss, so only hopeless runs have a set verdict.
#include "tests/cli/program.h"

#include <math.h>
#include <poll.h>
#include <signal.h>

#define BENCH "bench latency "

// A million cells at the highest rate, on one thread.
#define HOPELESS                                                                                             \
    BENCH "echo.yaml --set bodies.skin.size=[3,3] --set bodies.skin.cells=[1024,1024] --rate 192000 "        \
          "--backend cpu --threads 1 "

static cJSON *report;

static void free_report(void)
{
    cJSON_Delete(report);
}

static Outcome run(const char *arguments)
{
    const Outcome outcome = program_wait(program_start(arguments, NULL));
    report = cJSON_ParseWithOpts(outcome.out, NULL, true);
    return outcome;
}

static void assert_histogram_adds_up(const cJSON *run_report)
{
    double blocks = 0, late = 0;
    const cJSON *row;
    cJSON_ArrayForEach(row, item_at(run_report, "histogram"))
    {
        blocks += number_at(row, "blocks");
        if (number_at(row, "from_us") >= number_at(run_report, "deadline_us"))
            late += number_at(row, "blocks");
    }
    ck_assert_double_eq(blocks, number_at(run_report, "blocks"));
    ck_assert_double_eq(late, number_at(run_report, "misses"));
}

// Returns whether it missed.
static bool assert_adds_up(const cJSON *run_report, int block, double seconds)
{
    const double rate = number_at(run_report, "rate"), deadline_us = number_at(run_report, "deadline_us");
    ck_assert_double_eq(number_at(run_report, "block"), block);
    ck_assert_double_eq_tol(deadline_us, 1e6 * block / rate, 1e-6);
    ck_assert_double_eq(number_at(run_report, "blocks") + number_at(run_report, "periods_dropped"),
                        ceil(seconds * rate / block));
    const char *const rising[] = {"request_p50_us", "p50_us", "p99_us", "p999_us", "max_us"};
    for (int i = 1; i < COUNT(rising); i++)
        ck_assert_double_le(number_at(run_report, rising[i - 1]), number_at(run_report, rising[i]));
    ck_assert_double_gt(number_at(run_report, "compute_p50_us"), 0);
    ck_assert_double_le(number_at(run_report, "compute_max_us"), number_at(run_report, "max_us"));
    ck_assert_double_le(number_at(run_report, "first_us"), number_at(run_report, "max_us"));
    const bool missed = number_at(run_report, "misses") > 0;
    ck_assert_int_eq(missed, number_at(run_report, "max_us") > deadline_us);
    ck_assert_int_eq(missed, cJSON_IsFalse(item_at(run_report, "holds")));
    assert_histogram_adds_up(run_report);
    return missed;
}

START_TEST(a_sweep_reports_each_block)
{
    const Outcome outcome = run(BENCH "wire.yaml --note C4 --note E4 --block 64,1000 --seconds 0.25 --json");
    const cJSON *runs = item_at(report, "runs");
    ck_assert_int_eq(cJSON_GetArraySize(runs), 2);
    const bool missed = assert_adds_up(cJSON_GetArrayItem(runs, 0), 64, 0.25);
    ck_assert_int_eq(outcome.status, assert_adds_up(cJSON_GetArrayItem(runs, 1), 1000, 0.25) || missed);
    ck_assert_double_eq(number_at(cJSON_GetArrayItem(runs, 1), "voices_min"), 2);
    ASSERT_CONTAINS(outcome.err, "chose the ");
}
END_TEST

START_TEST(threads_add_a_period_and_inputs_get_noise)
{
    const Outcome outcome = run(_i ? BENCH "echo.yaml --backend cpu --threads 2 --seconds 0.125 --json"
                                   : BENCH "echo.yaml --backend cpu --threads 1 --seconds 0.125 --json");
    ck_assert_int_eq(outcome.status, assert_adds_up(report, 512, 0.125));
    ck_assert_str_eq(text_at(report, "backend"), "cpu");
    ck_assert_str_eq(text_at(report, "played"), "noise");
    ck_assert_double_eq(number_at(report, "latency_frames"), _i ? 512 : 0);
    ck_assert_double_eq(number_at(report, "cells_mean"), 23 * 15);
}
END_TEST

START_TEST(a_hopeless_body_misses_every_block)
{
    const Outcome outcome = run(HOPELESS "--block 16 --seconds 0.03125 --json");
    ck_assert_int_eq(outcome.status, 1);
    ck_assert(assert_adds_up(report, 16, 0.03125));
    ck_assert_double_eq(number_at(report, "misses"), number_at(report, "blocks"));
    ck_assert_double_gt(number_at(report, "periods_dropped"), 0);
    ASSERT_CONTAINS(text_at(report, "verdict"), "does not hold");
    ASSERT_CONTAINS(text_at(report, "verdict"), "shrink body 'skin'");
    ASSERT_CONTAINS(outcome.err, "missed the deadline");
}
END_TEST

START_TEST(the_plain_report_has_the_figures_and_a_verdict)
{
    const Outcome outcome = run(BENCH "wire.yaml --backend cpu --threads 1 --rate 8000 --seconds 0.1");
    const char *const parts[] = {"Wire: 512 frames at 8000 Hz, a deadline of 64000.0 us",
                                 "32 pedalled notes a second",
                                 "p99.9",
                                 "Host stalls",
                                 "###",
                                 outcome.status ? "It does not hold" : "It holds"};
    for (int i = 0; i < COUNT(parts); i++)
        ASSERT_CONTAINS(outcome.out, parts[i]);
}
END_TEST

START_TEST(nothing_to_time_is_refused)
{
    assert_refused(run(BENCH "wire.yaml song.mid --midi-channels 9"), 1, "song.mid has no notes to play");
    const Outcome outcome = run(BENCH "wire.yaml --set exciters.hammer.keys=[40] --note 60 --seconds 0.01");
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "makes no sound");
    ck_assert_str_eq(outcome.out, "");
}
END_TEST

// Either would take hours. In the second, it is a single block that takes seconds.
START_TEST(ctrl_c_ends_it)
{
    const pid_t process = program_start(_i ? HOPELESS "--block 4096 --instruction-set scalar --seconds 9999"
                                           : BENCH "wire.yaml --seconds 9999",
                                        NULL);
    while (!strstr(read_bytes("err.txt", NULL), "timing blocks"))
        poll(NULL, 0, 20);
    poll(NULL, 0, 500);
    ck_assert_int_eq(kill(process, SIGINT), 0);
    const Outcome outcome = program_wait(process);
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "interrupted");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("bench latency");
    TCase *tests = program_case(suite, "bench latency");
    tcase_add_checked_fixture(tests, NULL, free_report);
    tcase_add_test(tests, a_sweep_reports_each_block);
    tcase_add_loop_test(tests, threads_add_a_period_and_inputs_get_noise, 0, 2);
    tcase_add_test(tests, a_hopeless_body_misses_every_block);
    tcase_add_test(tests, the_plain_report_has_the_figures_and_a_verdict);
    tcase_add_test(tests, nothing_to_time_is_refused);
    tcase_add_loop_test(tests, ctrl_c_ends_it, 0, 2);
    return suite;
}
