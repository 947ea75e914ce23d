// Bars, from their rendered sound: modes against the beam equation, cuts, loss and rigid motion.
#include "tests/physics/lab.h"

#include <stdlib.h>
#include <string.h>

#define IMPULSE "type: impulse, at: 0.07"

static double bar_kappa(double thickness_m)
{
    return thickness_m * sqrt(STEEL_PA / (12 * STEEL_KG_M3));
}

// Roots of cos x cosh x = 1 or -1, and of sin x.
static const struct {
    const char *edges;
    double roots[5];
} BEAMS[] = {
    {"free", {4.730041, 7.853205, 10.995608, 14.137165, 17.278760}},
    {"clamped", {4.730041, 7.853205, 10.995608, 14.137165, 17.278760}},
    {"supported", {M_PI, 2 * M_PI, 3 * M_PI, 4 * M_PI, 5 * M_PI}},
    {"clamped-free", {1.875104, 4.694091, 7.854757, 10.995541, 14.137168}},
};

// The error falls with the square of the spacing. A clamped end doubles it.
START_TEST(modes_are_those_of_the_beam_equation)
{
    const int beam = _i / 2, cells = _i % 2 ? 80 : 40;
    const double length_m = 1.6;
    Sound sound = strike(solo_heard_at(text_of("type: bar, edges: %s, size: %g, cells: %d, decay: none",
                                               BEAMS[beam].edges, length_m, cells)
                                           .chars,
                                       IMPULSE, "0.95"),
                         3);
    double worst = 0;
    for (int n = 0; n < 5; n++) {
        const double hz = bar_kappa(0.005) * pow(BEAMS[beam].roots[n] / length_m, 2) / (2 * M_PI);
        worst = fmax(worst, fabs(cents_between(measure_frequency(whole(&sound), hz, 100), hz)));
    }
    expect_below(worst, (strstr(BEAMS[beam].edges, "clamped") ? 50 : 27) * pow(40.0 / cells, 2),
                 "cents of a %s bar of %d cells", BEAMS[beam].edges, cells);
    sound_free(&sound);
}
END_TEST

START_TEST(pitch_sets_the_length_or_else_the_thickness)
{
    const double length_m = BEAMS[0].roots[0] * sqrt(bar_kappa(0.005) / (2 * M_PI * 200));
    expect_within(first_body(solo("type: bar, pitch: 200", IMPULSE), 48000).size_m[0] / length_m - 1, 1e-6,
                  "length");

    // The same bar an octave up is twice as thick, so it is half as easily moved.
    double amplitudes[2];
    for (int i = 0; i < 2; i++) {
        Sound sound =
            strike(solo_heard_at(text_of("type: bar, size: 0.5, pitch: %d, decay: none", 100 << i).chars,
                                 IMPULSE, "0.5"),
                   0.3);
        amplitudes[i] = measure_amplitude(whole(&sound), 100 << i);
        sound_free(&sound);
    }
    expect_within(decibels(amplitudes[0] / amplitudes[1] / 2), 0.1, "dB from half the amplitude");
}
END_TEST

static const char *const KEYED[] = {"edges: free", "edges: clamped", "edges: supported",
                                    "edges: clamped-free", "overtones: [4, 10]"};

START_TEST(every_key_is_in_tune)
{
    double worst = 0;
    for (int key = 28 + _i; key <= 108; key += 5) {
        Sound sound = play(solo(text_of("type: bar, pitch: key, decay_high: 0.5, %s", KEYED[_i]).chars,
                                text_of("type: mallet, at: 0.4, keys: %d", key).chars),
                           44100, key, 100, 0.3);
        worst =
            fmax(worst, fabs(cents_between(measure_frequency(clip_of(&sound, 0.05, 0.3), key_hz(key), 100),
                                           key_hz(key))));
        sound_free(&sound);
    }
    expect_below(worst, 0.1, "cents of bars with %s", KEYED[_i]);
}
END_TEST

static const struct {
    double second, third;
    int top_key;
} CUTS[] = {{4, 10, 84}, {3, 6, 96}};

START_TEST(a_cut_gives_its_overtones_at_a_level_that_no_grid_changes)
{
    double worst = 0, loudest = 0, softest = INFINITY;
    for (int key = 36; key <= CUTS[_i].top_key; key += 4) {
        const double hz = key_hz(key);
        Sound sound = strike(solo_heard_at(text_of("type: bar, pitch: %.9g, overtones: [%g, %g], decay: none",
                                                   hz, CUTS[_i].second, CUTS[_i].third)
                                               .chars,
                                           "type: impulse, at: 0.42", "0.02"),
                             0.2);
        for (int n = 0; n < 2; n++) {
            const double wanted = hz * (n ? CUTS[_i].third : CUTS[_i].second);
            worst = fmax(worst, fabs(cents_between(measure_frequency(whole(&sound), wanted, 100), wanted)));
        }
        // Its mass falls with the root of its pitch.
        const double level = measure_amplitude(whole(&sound), hz) / sqrt(hz);
        loudest = fmax(loudest, level);
        softest = fmin(softest, level);
        sound_free(&sound);
    }
    expect_below(worst, 5, "cents from 1 : %g : %g", CUTS[_i].second, CUTS[_i].third);
    expect_below(decibels(loudest / softest), 1, "dB between keys");
}
END_TEST

// A free end that dragged on the ground would spoil both.
START_TEST(loss_rises_with_the_square_of_frequency)
{
    const Text preset =
        solo(text_of("type: bar, pitch: 200, decay: 4, decay_high: 0.1, %s", KEYED[_i]).chars, IMPULSE);
    const double hz = first_body(preset, 48000).modes_hz[1];
    const double rate = 1 / 4.0 + (1 / 0.1 - 1 / 4.0) * (hz * hz - 200 * 200) / (5000 * 5000 - 200 * 200);
    Sound sound = strike(preset, 0.4);
    expect_within(measure_t60(whole(&sound), 200) / 4 - 1, 0.005, "decay with %s", KEYED[_i]);
    expect_within(measure_t60(whole(&sound), hz) * rate - 1, 0.04, "the second mode's");
    sound_free(&sound);
}
END_TEST

START_TEST(a_free_bar_does_not_drift)
{
    Sound sound = strike(
        solo(text_of("type: bar, pitch: %d, overtones: 4, decay: none", _i ? 900 : 70).chars, "type: mallet"),
        1);
    const Clip clip = clip_of(&sound, 0.1, 1);
    expect_below(decibels(measure_amplitude(clip, 0) / measure_rms(clip)), -80, "dB of steady motion");
    sound_free(&sound);
}
END_TEST

// A force that is held at the tip is passed on whole. It moves a slow string for a quarter of a period.
START_TEST(a_clamped_end_feeds_its_force)
{
    enum {
        RATE = 192000,  // For a fine grid.
        FRAMES = RATE / 10
    };
    static float steady[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        steady[i] = 1;
    double peaks[2];
    for (int fed = 0; fed < 2; fed++) {
        const Text preset = text_of("bodies:\n"
                                    "  tine: {type: bar, edges: clamped-free, pitch: 100, decay: 20 ms}\n"
                                    "  slow: {type: string, pitch: 2.5, cells: 1}\n"
                                    "links: {f: {type: feed, from: tine, from_at: 0, to: slow, to_at: 0.5}}\n"
                                    "exciters: {e: {type: input, body: %s}}\n",
                                    fed ? "tine, at: 1" : "slow, at: 0.5");
        Sound sound = rig_render(&(Take){preset.chars, .rate = RATE, .seconds = 0.1, .input = steady,
                                         .config.n_input_channels = 1});
        peaks[fed] = sound.samples[FRAMES - 1];
        sound_free(&sound);
    }
    expect_within(peaks[1] / peaks[0] - 1, 0.01, "of the force");
}
END_TEST

static const char *const REFUSALS[][2] = {
    {"nonlinear: 1, inharmonicity: 0", "this bar does not take inharmonicity"},
    {"edges: clamped, overtones: 4", "only a bar with `edges: free`"},
    {"overtones: [10, 4]", "no cut gives these"},
    {"overtones: [4,10]", "decimal comma"},
    {"pitch: 400, cells: 80", "the largest that works is"},
    {"edges: clamped, pitch: 7000, cells: 20", "leave `cells` out"},
};

START_TEST(what_cannot_be_played_is_refused)
{
    const Text text = solo(text_of("type: bar, %s", REFUSALS[_i][0]).chars, IMPULSE);
    TwPreset *preset = NULL;
    TwInstrument *instrument = NULL;
    TwError error = {""};
    if (tw_preset_parse(text.chars, strlen(text.chars), "bar", NULL, 0, &preset, &error) == TW_OK)
        ck_assert_int_eq(tw_instrument_new(preset, 48000, &instrument, &error), TW_BAD_PRESET);
    ck_assert_msg(strstr(error.message, REFUSALS[_i][1]), "%s", error.message);
    tw_preset_free(preset);
}
END_TEST

Suite *test_suite(void)
{
    const Trial trials[] = {
        {modes_are_those_of_the_beam_equation, 2 * COUNT(BEAMS)},
        {pitch_sets_the_length_or_else_the_thickness, 1},
        {every_key_is_in_tune, COUNT(KEYED)},
        {a_cut_gives_its_overtones_at_a_level_that_no_grid_changes, COUNT(CUTS)},
        {loss_rises_with_the_square_of_frequency, COUNT(KEYED)},
        {a_free_bar_does_not_drift, 2},
        {a_clamped_end_feeds_its_force, 1},
        {what_cannot_be_played_is_refused, COUNT(REFUSALS)},
    };
    return suite_of("bars", trials, COUNT(trials));
}
