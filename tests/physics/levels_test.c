// Levels are on the documented scale, and the same at every rate.
#include "tests/physics/lab.h"

static const int rates[] = {44100, 48000, 96000};

static const struct {
    const char *body, *at;
    double modal_kg, full_scale;
} scales[] = {
    {"type: string, size: 0.5, thickness: 1 mm", "0.5", 7850 * 0.5 * M_PI * 0.25e-6 / 2, 10},
    {"type: membrane, size: [0.4, 0.3], wave_speed: 200", "[0.5, 0.5]", 1390 * 0.19e-3 * 0.4 * 0.3 / 4, 10},
    // The mean square of a disc's lowest mode is J1(2.4048)^2.
    {"type: membrane, shape: circle, size: 0.4, wave_speed: 200", "[0.5, 0.5]",
     1390 * 0.19e-3 * M_PI * 0.04 * 0.26951, 10},
    {"type: plate, size: [0.4, 0.3], thickness: 3 mm", "[0.5, 0.5]", 7850 * 0.003 * 0.4 * 0.3 / 4, 1},
};

// Ten newtons for one frame, at the antinode, give a mode that momentum.
START_TEST(an_impulse_gives_the_lowest_mode_its_momentum)
{
    const Text preset = solo_heard_at(text_of("%s, decay: none", scales[_i].body).chars,
                                      text_of("type: impulse, at: %s", scales[_i].at).chars, scales[_i].at);
    for (int i = 0; i < COUNT(rates); i++) {
        const double hz = first_body(preset, rates[i]).modes_hz[0];
        Sound sound = play(preset, rates[i], 60, 100, 12 / hz);
        const double speed = measure_amplitude(whole(&sound), hz) * scales[_i].full_scale;
        expect_within(decibels(speed * scales[_i].modal_kg * rates[i] / 10), 0.1, "dB at %d Hz: %s", rates[i],
                      scales[_i].body);
        sound_free(&sound);
    }
}
END_TEST

typedef double Level(const Sound *sound, int key);

static double fundamental(const Sound *sound, int key)
{
    return measure_amplitude(whole(sound), key_hz(key));
}

static double rms(const Sound *sound, int key)
{
    (void)key;
    return measure_rms(whole(sound));
}

// One sample of 1.0 is a shorter push at a higher rate. Its response has the same sum over samples at each
// frequency, which is the integral over time multiplied by the rate.
static double spectrum_level(const Sound *sound, int key)
{
    (void)key;
    return sqrt(measure_band_energy(whole(sound), 0, 2000)) * sound->rate;
}

static double spread_db(Text preset, int key, Level *level)
{
    double least = INFINITY, most = 0;
    for (int i = 0; i < COUNT(rates); i++) {
        Sound sound = play(preset, rates[i], key, 100, 0.2);
        const double found = level(&sound, key);
        ck_assert_double_gt(found, 0);
        least = fmin(least, found);
        most = fmax(most, found);
        sound_free(&sound);
    }
    return decibels(most / least);
}

static const char *const bodies[] = {
    "type: string",
    "type: membrane, pitch: 250",
    "type: membrane, shape: circle, pitch: 200",
    "type: plate",
    "type: plate, edges: clamped, pitch: 200",
};

START_TEST(a_body_is_as_loud_at_every_rate)
{
    const char *body = bodies[_i];
    expect_below(spread_db(solo(body, "type: mallet"), 60, rms), 1, "dB across rates, mallet: %s", body);
    expect_below(spread_db(solo(body, "type: pluck"), 60, rms), 1, "dB across rates, pluck: %s", body);
    expect_below(spread_db(solo(body, "type: impulse"), 60, spectrum_level), 1,
                 "dB across rates, impulse: %s", body);
}
END_TEST

static const char *const keyboards[] = {
    "bodies: {it: {type: string, pitch: key}}",
    "bodies: {it: {type: string, pitch: key}}\nexciters: {finger: {type: pluck}}",
    // A concert grand's strings and hammers, with the treble's hammers made lighter and harder.
    "bodies: {it: {type: string, pitch: key, size: {C2: 1.9, C4: 0.66, C6: 0.18, C7: 0.095, C8: 0.052},\n"
    "  thickness: {C1: 4.1 mm, C2: 2.38 mm, C4: 1.74 mm, C6: 1.56 mm, C8: 1.34 mm},\n"
    "  inharmonicity: {C1: 6.8e-5, C2: 5.1e-5, C4: 3.1e-4, C6: 2.7e-3, C7: 7.7e-3},\n"
    "  decay: {C2: 15, C4: 5, C6: 1.1, C7: 0.5}, decay_high: 1}}\n"
    "exciters: {hammer: {type: mallet, mass: {C1: 11 g, C4: 8.7 g, C6: 2.7 g, C7: 1.2 g, C8: 0.6 g},\n"
    "  stiffness: {C1: 7.2e7, C2: 3.1e8, C4: 5.8e9, C5: 2.5e10, C6: 1.1e12, C7: 4.8e13, C8: 4.8e14},\n"
    "  exponent: {C1: 2.31, C2: 2.28, C4: 2.42, C6: 2.84, C7: 3.15}}}",
};

// The top two octaves have few cells, so each of their keys is tried. The grand's own hammers are the
// exception: on some of those keys they reach partials that only 96 kHz carries.
START_TEST(a_keyboard_is_as_loud_at_every_rate)
{
    const bool grand = _i == COUNT(keyboards) - 1;
    for (int key = 24; key <= (grand ? 96 : 108); key += key < 84 || grand ? 12 : 1)
        expect_below(spread_db(text_of("%s", keyboards[_i]), key, rms), 1,
                     "dB across rates, key %d of keyboard %d", key, _i);
}
END_TEST

// Whatever the hammer.
START_TEST(each_key_above_c7_has_the_same_fundamental_at_every_rate)
{
    for (int key = 97; key <= 108; key++)
        expect_below(spread_db(text_of("%s", keyboards[_i]), key, fundamental), 1,
                     "dB across rates in the fundamental, key %d of keyboard %d", key, _i);
}
END_TEST

Suite *test_suite(void)
{
    const Trial trials[] = {{an_impulse_gives_the_lowest_mode_its_momentum, COUNT(scales)},
                            {a_body_is_as_loud_at_every_rate, COUNT(bodies)},
                            {a_keyboard_is_as_loud_at_every_rate, COUNT(keyboards)},
                            {each_key_above_c7_has_the_same_fundamental_at_every_rate, COUNT(keyboards)}};
    return suite_of("levels", trials, COUNT(trials));
}
