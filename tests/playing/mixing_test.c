// Pickups to channels, input to exciters, `mix` and `gain`.
#include "tests/playing/stage.h"

#include <float.h>

enum {
    FRAMES = RATE / 20
};

#define SECONDS ((double)FRAMES / RATE)
#define ALIKE "{" ONE_CELL ", pitch: 300}"

// Two equal bodies, each with its own input and pickup.
static const char pair[] =
    "bodies: {a: " ALIKE ", b: " ALIKE "}\n"
    "exciters: {a: {type: input, body: a, at: 0.5}, b: {type: input, body: b, at: 0.5}}\n"
    "pickups: {a: {body: a, at: 0.5}, b: {body: b, at: 0.5}}";

static double level(const Sound *sound, int channel)
{
    return measure_rms(clip_channel(sound, channel, 0, SECONDS));
}

static const Sound *strike(const char *setting, const char *other_setting)
{
    return play((Take){strings, {setting, other_setting}, .seconds = SECONDS, EVENTS(note_on(0, 57, 100))});
}

// The first frame of input is given, and the rest is silent.
static const Sound *feed(const char *setting, int n_channels, float first, float second)
{
    static float input[2 * FRAMES];
    input[0] = first;
    input[1] = second;
    return play(
        (Take){pair, {setting}, .seconds = SECONDS, .input = input, .config.n_input_channels = n_channels});
}

START_TEST(each_pickup_is_a_channel_in_order)
{
    const Sound *sound = strike("pickups={z: {at: 0.3}, a: {at: 0.9}, m: {at: 0.9, gain: -20}}", NULL);
    ck_assert_int_eq(sound->n_channels, 3);
    ck_assert_double_eq(level(sound, 0), level(strike("pickups.out.at=0.3", NULL), 0));
    ck_assert_double_eq(level(sound, 1), level(strike(NULL, NULL), 0));
    ASSERT_NEAR(level(sound, 2), 0.1 * level(sound, 1), ROUNDING);
}
END_TEST

static const struct {
    const char *setting;
    double degrees;
} pans[] = {{"pickups.out.pan=-1", 0},
            {"pickups.out.pan=-0.5", 22.5},
            {"pickups.out.pan=0", 45},
            {"pickups.out.pan=1", 90}};

START_TEST(pan_keeps_the_power)
{
    const Sound *sound = strike(pans[_i].setting, NULL);
    const double whole = level(strike(NULL, NULL), 0), angle = pans[_i].degrees * M_PI / 180;
    ck_assert_int_eq(sound->n_channels, 2);
    ck_assert_double_eq_tol(level(sound, 0) / whole, cos(angle), ROUNDING);
    ck_assert_double_eq_tol(level(sound, 1) / whole, sin(angle), ROUNDING);
}
END_TEST

START_TEST(one_pan_mixes_all_pickups_to_stereo)
{
    const Sound *sound = strike("pickups={a: {at: 0.3, pan: -1}, b: {at: 0.9}, c: {at: 0.9}}", NULL);
    ck_assert_double_lt(misfit(sound, 1, strike("pickups.out={at: 0.3, pan: -1}", NULL), 2,
                               strike("pickups.out.pan=0", NULL)),
                        ROUNDING);
}
END_TEST

START_TEST(gain_scales_dry_and_wet_alike)
{
    ck_assert_double_lt(misfit(strike("gain=-20", NULL), 0.1, strike(NULL, NULL), 0, NULL), ROUNDING);
    static const float input[FRAMES] = {1};
    const Sound *quiet = play((Take){
        pair, {"mix=0.5", "gain=-20"}, .seconds = SECONDS, .input = input, .config.n_input_channels = 1});
    ck_assert_double_lt(misfit(quiet, 0.1, feed("mix=0.5", 1, 1, 0), 0, NULL), ROUNDING);
}
END_TEST

START_TEST(mix_crosses_from_the_dry_input_to_the_instrument)
{
    const Sound *dry = feed("mix=0", 2, 0.5F, -0.25F);
    static const float expected[2 * FRAMES] = {0.5F, -0.25F};
    ck_assert_mem_eq(dry->samples, expected, sizeof expected);
    ck_assert_double_lt(
        misfit(feed("mix=0.25", 2, 0.5F, -0.25F), 0.75, dry, 0.25, feed(NULL, 2, 0.5F, -0.25F)), ROUNDING);
}
END_TEST

START_TEST(inputs_take_channels_in_order_and_mono_feeds_all)
{
    const Sound *mono = feed(NULL, 1, 1, 0), *stereo = feed(NULL, 2, 1, 0.25F);
    ck_assert_double_gt(level(mono, 0), 0);
    ck_assert_double_eq(level(mono, 1), level(mono, 0));
    ck_assert_double_eq(level(stereo, 0), level(mono, 0));
    ASSERT_NEAR(level(stereo, 1), 0.25 * level(mono, 0), ROUNDING);
}
END_TEST

START_TEST(a_lone_input_takes_the_mean)
{
    ck_assert(same_bytes(feed("exciters.b=null", 2, 1, 0.5F), feed("exciters.b=null", 1, 0.75F, 0)));
}
END_TEST

START_TEST(an_input_beyond_the_channels_is_silent)
{
    ck_assert(
        same_bytes(feed("exciters.c={type: input, body: a, at: 0.5}", 2, 1, 0.5F), feed(NULL, 2, 1, 0.5F)));
}
END_TEST

START_TEST(an_impulse_is_one_input_sample)
{
    const Sound *impulse = play((Take){pair,
                                       {"exciters.a.type=impulse", "exciters.b.type=impulse"},
                                       .seconds = SECONDS,
                                       EVENTS(note_on(0, 60, 9))});
    ck_assert_double_lt(misfit(impulse, 1, feed(NULL, 1, 1, 0), 0, NULL), ROUNDING);
}
END_TEST

START_TEST(samples_that_are_not_finite_count_as_zero)
{
    const float bad[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < COUNT(bad); i++) {
        ck_assert(same_bytes(feed("mix=0.5", 2, bad[i], 1), feed("mix=0.5", 2, 0, 1)));
        ck_assert(feed(NULL, 1, bad[i], 0)->counters.silent);
    }
}
END_TEST

START_TEST(the_largest_samples_do_not_overflow)
{
    ck_assert_double_lt(
        misfit(feed("exciters.b=null", 2, FLT_MAX, FLT_MAX), 1e6, feed("exciters.b=null", 2, 1, 1), 0, NULL),
        ROUNDING);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = stage_suite("mixing", &tests);
    tcase_add_test(tests, each_pickup_is_a_channel_in_order);
    tcase_add_loop_test(tests, pan_keeps_the_power, 0, COUNT(pans));
    tcase_add_test(tests, one_pan_mixes_all_pickups_to_stereo);
    tcase_add_test(tests, gain_scales_dry_and_wet_alike);
    tcase_add_test(tests, mix_crosses_from_the_dry_input_to_the_instrument);
    tcase_add_test(tests, inputs_take_channels_in_order_and_mono_feeds_all);
    tcase_add_test(tests, a_lone_input_takes_the_mean);
    tcase_add_test(tests, an_input_beyond_the_channels_is_silent);
    tcase_add_test(tests, an_impulse_is_one_input_sample);
    tcase_add_test(tests, samples_that_are_not_finite_count_as_zero);
    tcase_add_test(tests, the_largest_samples_do_not_overflow);
    return suite;
}
