#include "engine/live/guard.h"
#include "tests/support/suite.h"

#include <math.h>

enum {
    RATE = 48000
};

static TwGuard guard;

static float sine(int frame, double amplitude)
{
    return (float)(amplitude * sin(2 * M_PI * 200 * frame / RATE));
}

static float pass(float sample)
{
    float out[2];
    tw_guard_pass(&guard, (float[]){sample, sample / 2}, out);
    if (out[1] != out[0] / 2)
        ck_abort_msg("the channels got different gains");
    return out[0];
}

START_TEST(the_limiter_changes_no_bit_below_minus_one_decibel)
{
    tw_guard_init(&guard, RATE);
    int n_changed = 0;
    for (int i = 0; i < RATE / 10; i++)
        n_changed += pass(sine(i, 0.891)) != sine(i, 0.891);
    ck_assert(n_changed == 0 && guard.limited_frames == 0);
}
END_TEST

// A clipper would flatten the peaks, and bring the mean square close to their square.
START_TEST(loud_sound_is_turned_down_not_clipped_and_the_gain_recovers)
{
    const double amplitude = (double[]){1.2, 30, 1e9, 1e25}[_i];
    tw_guard_init(&guard, RATE);
    double peak = 0, squares = 0;
    for (int i = 0; i < RATE / 2; i++) {
        const double out = pass(sine(i, amplitude));
        peak = fmax(peak, fabs(out));
        squares += i >= RATE / 4 ? out * out : 0;
    }
    ck_assert(peak > 0.9 && peak < 1);
    ck_assert_double_eq_tol(squares / (RATE / 4.0) / (peak * peak), 0.5, 0.05);
    for (int i = 0; i < 2 * RATE; i++)
        pass(0);
    ck_assert(pass(0.5F) == 0.5F);
}
END_TEST

// Gaps of each length start at each phase. The sine itself moves by 0.013 a frame at the most.
START_TEST(a_gap_leaves_no_step)
{
    const int length = (int[]){1, 16, 100, 1000}[_i];
    for (int start = 1000; start < 1240; start += 10) {
        tw_guard_init(&guard, RATE);
        float last = 0, steepest = 0, in_the_gap = 0;
        for (int i = 0; i < 3000; i++) {
            const bool missing = (i >= start && i < start + length) || i == start + length + 50;
            float out[2];
            tw_guard_pass(&guard,
                          !missing ? (float[]){sine(i, 0.5), 0}
                          : i % 2  ? NULL
                                   : (float[]){NAN, 0},
                          out);
            steepest = isfinite(out[0]) ? fmaxf(steepest, fabsf(out[0] - last)) : INFINITY;
            in_the_gap += missing && i > start + 200 && i < start + length ? fabsf(out[0]) : 0;
            last = out[0];
        }
        ck_assert(steepest < 0.02 && in_the_gap == 0 && last == sine(2999, 0.5));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("Guard");
    TCase *tests = tcase_create("guard");
    tcase_add_test(tests, the_limiter_changes_no_bit_below_minus_one_decibel);
    tcase_add_loop_test(tests, loud_sound_is_turned_down_not_clipped_and_the_gain_recovers, 0, 4);
    tcase_add_loop_test(tests, a_gap_leaves_no_step, 0, 4);
    suite_add_tcase(suite, tests);
    return suite;
}
