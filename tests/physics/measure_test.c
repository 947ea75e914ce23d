// The measurements themselves, on sinusoids whose values are known.
#include "tests/physics/lab.h"

enum {
    RATE = 48000
};

static float samples[RATE];
static const Sound tones = {.samples = samples, .n_frames = RATE, .n_channels = 1, .rate = RATE};

static void add_tone(double hz, double amplitude, double t60_s)
{
    for (int i = 0; i < RATE; i++)
        samples[i] += (float)(amplitude * pow(1000, -i / (t60_s * RATE)) * sin(2 * M_PI * hz * i / RATE + 1));
}

static void start_with_tone(double hz, double amplitude, double t60_s)
{
    for (int i = 0; i < RATE; i++)
        samples[i] = 0;
    add_tone(hz, amplitude, t60_s);
}

static const double frequencies[] = {27.53, 441.7, 4187.9};

START_TEST(a_decaying_partial_is_measured_beside_a_louder_one)
{
    const double hz = frequencies[_i];
    start_with_tone(hz, 0.1, 2);
    add_tone(2.1 * hz, 0.5, 1);
    const double found = measure_frequency(whole(&tones), hz * 1.02, 50);
    expect_within(cents_between(found, hz), 0.01, "cents at %g Hz", hz);
    expect_within(measure_t60(whole(&tones), hz) / 2 - 1, 0.001, "relative T60 at %g Hz", hz);
}
END_TEST

START_TEST(levels_and_spectra_are_measured_in_their_units)
{
    start_with_tone(1000, 0.4, INFINITY);
    ck_assert_double_eq_tol(measure_peak(whole(&tones)), 0.4, 0.004);
    add_tone(3000, 0.2, INFINITY);
    const Clip clip = clip_of(&tones, 0.25, 0.75);
    ck_assert_double_eq_tol(measure_amplitude(clip, 3000), 0.2, 1e-5);
    ck_assert_double_eq_tol(measure_rms(clip), sqrt(0.1), 1e-5);
    ck_assert_double_eq_tol(measure_band_energy(clip, 0, 2000), 0.04, 1e-4);
    ck_assert_double_eq_tol(measure_centroid(clip), 1400, 2);
    samples[RATE / 2] = INFINITY;
    ck_assert_double_nan(measure_peak(clip));
    ck_assert_double_nan(measure_rms(clip));
}
END_TEST

Suite *test_suite(void)
{
    const Trial trials[] = {{a_decaying_partial_is_measured_beside_a_louder_one, COUNT(frequencies)},
                            {levels_and_spectra_are_measured_in_their_units, 1}};
    return suite_of("measure", trials, COUNT(trials));
}
