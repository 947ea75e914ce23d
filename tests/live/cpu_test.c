#include "tests/live/player.h"
#include "tests/support/suite.h"

static const TwLiveConfig ways[] = {
    {.engine = {.backend = TW_BACKEND_CPU}},
    {.engine = {.backend = TW_BACKEND_CPU, .threads = 2}},
};

START_TEST(bad_arguments_get_a_status)
{
    TwInstrument *instrument = rig_instrument(&(Take){.preset = "tom"});
    TwLive *live = NULL;
    ck_assert_int_eq(tw_live_new(NULL, ways, &live, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_live_new(instrument, &(TwLiveConfig){.period = -1}, &live, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_live_new(instrument, &(TwLiveConfig){.launch = (TwLaunch)3}, &live, NULL),
                     TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_live_new(instrument, ways, &live, NULL), TW_OK);
    const TwEvent beyond = note_on(1, 60, 100);
    float stereo[2] = {1, 1};
    ck_assert_int_eq(tw_live_process(live, &beyond, 1, NULL, stereo, 1), TW_BAD_ARGUMENT);
    ck_assert(stereo[0] == 0 && stereo[1] == 0);
    tw_live_free(live);
    tw_instrument_free(instrument);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("Live on the CPU");
    add_promises(suite, ways, sizeof ways / sizeof *ways);
    add_ring_tests(suite);
    TCase *tests = tcase_create("arguments");
    tcase_add_test(tests, bad_arguments_get_a_status);
    suite_add_tcase(suite, tests);
    return suite;
}
