// What only LV2 has: options, notices and a state without keys.
#include "tests/plugins/lv2_host.h"
#include "tests/plugins/studio.h"

#include <limits.h>
#include <lv2/buf-size/buf-size.h>
#include <stdlib.h>

START_TEST(a_state_without_keys_brings_the_first_preset_back)
{
    Host *host = open_plugin(LV2, PLUGIN_EFFECT, RATE);
    const Blob first = saved(host);
    ck_assert(host->format->choose(host, "./thru.yaml") && host->format->restore(host, (Blob){0}));
    assert_same_state(saved(host), first);
}
END_TEST

START_TEST(the_host_is_told_only_absolute_paths)
{
    char path[PATH_MAX];
    Host *host = start_plugin(LV2, PLUGIN_INSTRUMENT, realpath("low.yaml", path));
    host_run(host, NULL, NULL, 0);
    ck_assert_str_eq(host->told, path);
    ck_assert(host->format->choose(host, "kalimba"));
    host_run(host, NULL, NULL, 0);
    ck_assert_str_eq(host->told, "");
}
END_TEST

START_TEST(only_the_instances_own_block_length_moves_the_latency)
{
    const char *const nominal = LV2_BUF_SIZE__nominalBlockLength;
    const int32_t longer = 2 * PERIOD;
    verdict = TWO_THREADS;
    Host *host = start_plugin(LV2, PLUGIN_INSTRUMENT, "./low.yaml");
    ck_assert_uint_eq(lv2_set_option(host, LV2_OPTIONS_PORT, nominal, &longer), LV2_OPTIONS_ERR_BAD_SUBJECT);
    ck_assert_uint_eq(lv2_set_option(host, LV2_OPTIONS_INSTANCE, nominal, NULL), LV2_OPTIONS_ERR_BAD_VALUE);
    ck_assert_uint_eq(lv2_set_option(host, LV2_OPTIONS_INSTANCE, LV2_BUF_SIZE__sequenceSize, &longer),
                      LV2_OPTIONS_ERR_BAD_KEY);
    host_run(host, NULL, NULL, 0);
    ck_assert_int_eq(host->latency, PERIOD);
    ck_assert_uint_eq(lv2_set_option(host, LV2_OPTIONS_INSTANCE, nominal, &longer), LV2_OPTIONS_SUCCESS);
    host_run(host, NULL, NULL, 0);
    ck_assert_int_eq(host->latency, longer);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("LV2");
    TCase *tests = studio_case(suite, "LV2");
    tcase_add_test(tests, a_state_without_keys_brings_the_first_preset_back);
    tcase_add_test(tests, the_host_is_told_only_absolute_paths);
    tcase_add_test(tests, only_the_instances_own_block_length_moves_the_latency);
    return suite;
}
