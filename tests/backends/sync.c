#include "tautwave.h"
#include "tests/support/suite.h"

#include <stdlib.h>

// Measured once, with one repeat: short enough for compute-sanitizer.
static TwSyncReport report;
static TwStatus status;
static TwError error;

static void expect_a_report(void)
{
    ck_assert_msg(status == TW_OK, "%s", error.message);
}

START_TEST(every_way_follows_the_reference)
{
    const TwSyncWay *way = &report.ways[_i];
    ck_assert_msg(way->error_db <= -50 && way->correct, "%s is off by %.1f dB", way->name, way->error_db);
    ck_assert_double_gt(way->seconds, 0);
}
END_TEST

// They do the same arithmetic in the same order, so even a race too slight for the limit shows here.
START_TEST(every_way_has_the_same_error)
{
    const TwSyncWay *first = &report.ways[0], *way = &report.ways[_i];
    ck_assert_msg(way->error_db == first->error_db, "%s is off by %.9f dB, but %s by %.9f dB", way->name,
                  way->error_db, first->name, first->error_db);
}
END_TEST

START_TEST(a_run_without_repeats_or_a_report_is_refused)
{
    TwSyncReport unused;
    ck_assert_int_eq(tw_time_sync_ways(0, &unused, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_time_sync_ways(1, NULL, NULL), TW_BAD_ARGUMENT);
}
END_TEST

Suite *test_suite(void)
{
    setenv("CK_FORK", "no", 1);  // A CUDA context does not survive a fork.
    status = tw_time_sync_ways(1, &report, &error);
    if (status == TW_NO_DEVICE)
        test_skip(error.message);
    Suite *suite = suite_create("Orderings");
    TCase *tests = tcase_create("ways");
    tcase_set_tags(tests, "brief");
    tcase_add_checked_fixture(tests, expect_a_report, NULL);
    tcase_add_loop_test(tests, every_way_follows_the_reference, 0, TW_SYNC_WAYS);
    tcase_add_loop_test(tests, every_way_has_the_same_error, 1, TW_SYNC_WAYS);
    tcase_add_test(tests, a_run_without_repeats_or_a_report_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
