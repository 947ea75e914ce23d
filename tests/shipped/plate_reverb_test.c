#include "tests/shipped/keyboard.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

// The plate alone, after a click on one of two input channels.
static Sound response(int channel, int rate, double seconds)
{
    float *input = calloc(2 * (size_t)lround(seconds * rate), sizeof *input);
    ck_assert_ptr_nonnull(input);
    input[channel] = 1;
    const Sound sound = rig_render(&(Take){.preset = "plate-reverb",
                                           .settings = {"mix=1"},
                                           .rate = rate,
                                           .seconds = seconds,
                                           .input = input,
                                           .config = {.n_input_channels = 2}});
    free(input);
    return sound;
}

static double octave_db(const Sound *sound, double hz, double from_s, double to_s)
{
    return decibels(sqrt(measure_band_energy(clip_of(sound, from_s, to_s), hz / M_SQRT2, hz * M_SQRT2)));
}

static double octave_t60(const Sound *sound, double hz)
{
    return 60 * 0.5 / (octave_db(sound, hz, 0.05, 0.5) - octave_db(sound, hz, 0.55, 1));
}

// The octaves of a click itself rise by 3 dB each.
START_TEST(the_tail_is_long_broad_and_darkens)
{
    Sound sound = response(0, 48000, 1);
    ck_assert_double_eq_tol(octave_t60(&sound, 250), 2.7, 0.3);
    ck_assert_double_eq_tol(octave_t60(&sound, 5000), 1.4, 0.2);
    for (int octave = -2; octave <= 2; octave++)
        ck_assert_double_eq_tol(octave_db(&sound, 1000 * exp2(octave), 0, 1) - 3 * octave,
                                octave_db(&sound, 1000, 0, 1), 8);
    sound_free(&sound);
}
END_TEST

START_TEST(each_input_reaches_both_sides_unlike_each_other)
{
    Sound sound = response(_i, 48000, 0.3);
    ck_assert_int_eq(sound.n_channels, 2);
    const double left = measure_rms(clip_channel(&sound, 0, 0, 0.3));
    const double right = measure_rms(clip_channel(&sound, 1, 0, 0.3));
    double product = 0;
    for (size_t i = 0; i < sound.n_frames; i++)
        product += (double)sound.samples[2 * i] * sound.samples[2 * i + 1];
    ck_assert_double_eq_tol(decibels(left / right), 0, 2);
    ck_assert_double_eq_tol(product / (double)sound.n_frames / (left * right), 0, 0.15);
    sound_free(&sound);
}
END_TEST

// The click is one sample long, so its own spectrum falls as the rate rises.
static double gain_db(int rate)
{
    Sound sound = response(0, rate, 0.2);
    const double gain = octave_db(&sound, 1000, 0, 0.2) + decibels(rate);
    sound_free(&sound);
    return gain;
}

START_TEST(it_is_as_loud_at_every_rate)
{
    const double at_48000 = gain_db(48000);
    ck_assert_double_eq_tol(gain_db(44100), at_48000, 0.5);
    ck_assert_double_eq_tol(gain_db(96000), at_48000, 0.5);
}
END_TEST

START_TEST(full_scale_noise_stays_below_full_scale_and_leaves_a_tail)
{
    static float noise[96000];
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 72000; i++)
        noise[i] = (float)(2 * erand48(seed) - 1);
    Sound sound = rig_render(
        &(Take){.preset = "plate-reverb", .seconds = 2, .input = noise, .config = {.n_input_channels = 1}});
    ck_assert_double_lt(peak_db(&sound), 0);
    ck_assert_double_gt(level_db(&sound, 1.5, 1.6), level_db(&sound, 1.4, 1.5) - 20);
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("shipped_plate_reverb");
    TCase *tests = tcase_create("plate-reverb");
    tcase_add_test(tests, the_tail_is_long_broad_and_darkens);
    tcase_add_loop_test(tests, each_input_reaches_both_sides_unlike_each_other, 0, 2);
    tcase_add_test(tests, it_is_as_loud_at_every_rate);
    tcase_add_test(tests, full_scale_noise_stays_below_full_scale_and_leaves_a_tail);
    suite_add_tcase(suite, tests);
    return suite;
}
