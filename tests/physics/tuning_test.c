// Pitched bodies play the key that they are given, and strings have their partials in place.
#include "tests/physics/lab.h"

static const int rates[] = {44100, 48000, 96000};

// The lowest mode's error, over a dozen periods.
static double cents_off(const char *body, int rate, int key, int bend)
{
    const Text preset =
        solo(text_of("%s, pitch: key", body).chars, text_of("type: impulse, keys: [%d]", key).chars);
    const double hz = key_hz(key + 2.0 * bend / 8192);
    const TwEvent events[] = {wheel(0, bend), note_on(0, key, 100)};
    Sound sound = rig_render(&(Take){.preset = preset.chars,
                                     .rate = rate,
                                     .seconds = fmax(0.02, 12 / hz),
                                     .events = events,
                                     .n_events = 2,
                                     .config.threads = 1});
    const double cents = cents_between(measure_frequency(whole(&sound), hz, 300), hz);
    sound_free(&sound);
    return cents;
}

static void expect_in_tune(const char *body, int rate, int first, int last, int step, int bend)
{
    double worst = 0;
    int worst_key = first;
    for (int key = first; key <= last; key += step) {
        const double cents = cents_off(body, rate, key, bend);
        if (fabs(cents) > fabs(worst)) {
            worst = cents;
            worst_key = key;
        }
    }
    expect_within(worst, 1, "cents at key %d, %d Hz, wheel %d: %s", worst_key, rate, bend, body);
}

static const char piano_wire[] =
    "type: string, inharmonicity: {21: 1e-4, 36: 7.4e-5, 60: 3.77e-4, 96: 8.56e-3, 108: 2e-2}, decay: {21: "
    "20, 108: 1}, decay_high: 0.6, release: 0.1";

START_TEST(strings_are_in_tune_at_every_key)
{
    expect_in_tune("type: string", rates[_i], 21, 108, 1, 0);
    expect_in_tune(piano_wire, rates[_i], 21, 108, 1, 0);
}
END_TEST

START_TEST(strings_are_in_tune_at_both_ends_of_the_wheel)
{
    expect_in_tune(piano_wire, rates[_i], 24, 108, 7, -8192);
    expect_in_tune(piano_wire, rates[_i], 24, 108, 7, 8191);
}
END_TEST

static const char *const surfaces[] = {
    "type: membrane, size: [0.4, 0.27]",
    "type: membrane, shape: circle",
    "type: plate",
    "type: plate, edges: clamped",
    "type: plate, edges: clamped, size: [0.5, 0.35]",
};

START_TEST(surfaces_are_in_tune_over_the_keyboard)
{
    expect_in_tune(surfaces[_i], 48000, 36, 96, 5, 0);
    expect_in_tune(surfaces[_i], 44100, 60, 96, 12, 8191);
}
END_TEST

START_TEST(circles_are_in_tune_on_every_grid)
{
    for (int cells = 1; cells <= 100; cells += cells < 72 ? 1 : 14)
        expect_in_tune(text_of("type: membrane, shape: circle, cells: %d", cells).chars, 48000, 55, 55, 1, 0);
}
END_TEST

START_TEST(clamped_plates_are_in_tune_on_every_grid)
{
    static const struct {
        const char *cells;
        int key;
    } grids[] = {{"1", 72},       {"2", 72},        {"[4, 3]", 72},  {"[9, 2]", 60},
                 {"[12, 8]", 60}, {"[31, 20]", 36}, {"[58, 38]", 21}};
    for (int i = 0; i < COUNT(grids); i++)
        expect_in_tune(text_of("type: plate, edges: clamped, cells: %s", grids[i].cells).chars, 48000,
                       grids[i].key, grids[i].key, 1, 0);
}
END_TEST

START_TEST(a_course_has_each_of_its_detunings)
{
    Sound sound = strike(solo("type: string, pitch: A4, detune: [-40, 0, 25]", "type: impulse"), 1.5);
    const double detunings[] = {-40, 0, 25};
    for (int i = 0; i < COUNT(detunings); i++) {
        const double hz = 440 * exp2(detunings[i] / 1200);
        expect_within(cents_between(measure_frequency(whole(&sound), hz, 8), hz), 0.1, "cents in a course");
    }
    sound_free(&sound);
}
END_TEST

// The limits are 1.5 times what the dispersion relation gives a scheme fitted to two partials, and no less
// than a tenth of a cent.
static const struct {
    int key, rate;
    double inharmonicity, limit_cents;
} stiff_strings[] = {
    {21, 48000, 1e-4, 0.1},    {36, 48000, 7.4e-5, 0.1},   {60, 48000, 3.77e-4, 0.75},
    {84, 48000, 2.7e-3, 19.5}, {96, 48000, 8.56e-3, 16.5}, {108, 48000, 2e-2, 0.15},
    {84, 96000, 2.7e-3, 6},
};

START_TEST(the_first_twelve_partials_below_10_khz_are_stretched_as_asked)
{
    const int key = stiff_strings[_i].key, rate = stiff_strings[_i].rate;
    const double b = stiff_strings[_i].inharmonicity;
    const Text body = text_of("type: string, pitch: key, inharmonicity: %g", b);
    Sound sound =
        play(solo_heard_at(body.chars, "type: impulse, at: 0.04", "0.95"), rate, key, 100, 30 / key_hz(key));
    double worst = 0;
    for (int n = 1; n <= 12; n++) {
        const double hz = n * key_hz(key) * sqrt((1 + b * n * n) / (1 + b));
        if (hz < 10000)
            worst = fmax(worst, fabs(cents_between(measure_frequency(whole(&sound), hz, 50), hz)));
    }
    expect_within(worst, stiff_strings[_i].limit_cents, "cents among the partials of key %d at %d Hz", key,
                  rate);
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    const Trial trials[] = {
        {strings_are_in_tune_at_every_key, COUNT(rates)},
        {strings_are_in_tune_at_both_ends_of_the_wheel, COUNT(rates)},
        {surfaces_are_in_tune_over_the_keyboard, COUNT(surfaces)},
        {circles_are_in_tune_on_every_grid, 1},
        {clamped_plates_are_in_tune_on_every_grid, 1},
        {a_course_has_each_of_its_detunings, 1},
        {the_first_twelve_partials_below_10_khz_are_stretched_as_asked, COUNT(stiff_strings)}};
    return suite_of("tuning", trials, COUNT(trials));
}
