// `decay`, `decay_high` and `release` are the times that they say.
#include "tests/physics/lab.h"

#define LIMIT_PERCENT 3

static const char *const bodies[] = {
    "type: string", "type: membrane, size: [0.4, 0.27]", "type: membrane, shape: circle",
    "type: plate",  "type: plate, edges: clamped",
};

static const int rates[] = {44100, 48000, 96000};

static void expect_t60(Clip clip, double hz, double wanted_s, const char *what, const char *body)
{
    expect_within(100 * (measure_t60(clip, hz) / wanted_s - 1), LIMIT_PERCENT,
                  "%% of %s %g s at %.0f Hz, rate %d: %s", what, wanted_s, hz, clip.rate, body);
}

START_TEST(the_lowest_mode_has_its_decay)
{
    static const struct {
        double hz, decay_s, high_s;
    } cases[] = {{130, 20, 20}, {220, 2, 0.1}, {440, 0.25, 0.001}, {1760, 1, 30}};
    for (int i = 0; i < COUNT(cases); i++) {
        const Text body = text_of("%s, pitch: %g, decay: %g, decay_high: %g", bodies[_i], cases[i].hz,
                                  cases[i].decay_s, cases[i].high_s);
        Sound sound =
            play(solo(body.chars, "type: impulse"), rates[i % 3], 60, 100, fmax(0.1, 40 / cases[i].hz));
        expect_t60(whole(&sound), cases[i].hz, cases[i].decay_s, "decay", bodies[_i]);
        sound_free(&sound);
    }
}
END_TEST

// Each body is pitched so that one of its modes lies at 5 kHz.
static Text with_a_mode_at_5_khz(const char *body, int rate, int mode)
{
    double hz = 1000;
    Text preset = {""};
    for (int pass = 0; pass < 4; pass++) {
        preset = solo(text_of("%s, pitch: %g, decay: 1, decay_high: 0.4", body, hz).chars, "type: impulse");
        hz *= 5000 / first_body(preset, rate).modes_hz[mode];
    }
    return preset;
}

START_TEST(a_mode_at_5_khz_has_the_high_decay)
{
    static const int modes[COUNT(bodies)] = {6, 4, 5, 4, 4};
    for (int i = 0; i < COUNT(rates); i++) {
        Sound sound = play(with_a_mode_at_5_khz(bodies[_i], rates[i], modes[_i]), rates[i], 60, 100, 0.2);
        const double hz = measure_frequency(whole(&sound), 5000, 30);
        expect_t60(whole(&sound), hz, 0.4, "decay_high", bodies[_i]);
        sound_free(&sound);
    }
}
END_TEST

START_TEST(a_bass_string_has_the_high_decay_among_its_dense_partials)
{
    Sound sound = strike(solo("type: string, pitch: C2, decay: 15, decay_high: 0.6", "type: impulse"), 0.4);
    expect_t60(whole(&sound), measure_frequency(whole(&sound), 5000, 15), 0.6, "decay_high", "C2 string");
    sound_free(&sound);
}
END_TEST

START_TEST(a_released_note_has_its_release_and_keeps_its_pitch)
{
    const Text body = text_of("%s, pitch: key, decay: 5, decay_high: 1, release: 0.2", bodies[_i]);
    const Text preset = solo(body.chars, "type: impulse, keys: [69]");
    const TwEvent events[] = {note_on(0, 69, 100), note_off(4800, 69)};
    Sound sound =
        rig_render(&(Take){.preset = preset.chars, .seconds = 0.25, .events = events, .n_events = 2});
    expect_t60(clip_of(&sound, 0, 0.1), 440, 5, "decay", bodies[_i]);
    const Clip damped = clip_of(&sound, 0.12, 0.25);
    expect_t60(damped, 440, 0.2, "release", bodies[_i]);
    expect_within(cents_between(measure_frequency(damped, 440, 100), 440), 1, "cents under the damper");
    sound_free(&sound);
}
END_TEST

START_TEST(a_quick_damper_leaves_the_partials_of_a_bass_string_in_place)
{
    const Text preset =
        solo("type: string, pitch: A0, inharmonicity: 0, release: 0.15", "type: impulse, at: 0.05");
    const TwEvent events[] = {note_on(0, 60, 100), note_off(480, 60)};
    Sound sound =
        rig_render(&(Take){.preset = preset.chars, .seconds = 0.3, .events = events, .n_events = 2});
    const double free_hz = 5 * 27.5, hz = sqrt(free_hz * free_hz - pow(3 * M_LN10 / (2 * M_PI * 0.15), 2));
    expect_within(cents_between(measure_frequency(clip_of(&sound, 0.02, 0.3), hz, 100), hz), 1,
                  "cents in partial 5 under the damper");
    sound_free(&sound);
}
END_TEST

START_TEST(decay_holds_when_only_one_of_the_two_is_none)
{
    Sound sound = strike(
        solo(text_of("%s, pitch: 440, decay: 1, decay_high: none", bodies[_i]).chars, "type: impulse"), 0.2);
    expect_t60(whole(&sound), 440, 1, "decay", bodies[_i]);
    sound_free(&sound);
    sound = strike(
        solo(text_of("%s, pitch: 440, decay: none, decay_high: 0.1", bodies[_i]).chars, "type: impulse"),
        0.2);
    expect_within(measure_decay_db_per_s(whole(&sound), 440), 0.01, "dB/s with `decay: none`: %s",
                  bodies[_i]);
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    const Trial trials[] = {{the_lowest_mode_has_its_decay, COUNT(bodies)},
                            {a_mode_at_5_khz_has_the_high_decay, COUNT(bodies)},
                            {a_bass_string_has_the_high_decay_among_its_dense_partials, 1},
                            {a_released_note_has_its_release_and_keeps_its_pitch, COUNT(bodies)},
                            {a_quick_damper_leaves_the_partials_of_a_bass_string_in_place, 1},
                            {decay_holds_when_only_one_of_the_two_is_none, COUNT(bodies)}};
    return suite_of("decay", trials, COUNT(trials));
}
