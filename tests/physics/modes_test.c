// Bodies without a `pitch` have the modes that their physical values give the continuous body.
#include "tests/physics/lab.h"

static double worst_cents(Clip clip, const double *hz, int n_modes, double reach_cents)
{
    double worst = 0;
    for (int i = 0; i < n_modes; i++)
        worst = fmax(worst, fabs(cents_between(measure_frequency(clip, hz[i], reach_cents), hz[i])));
    return worst;
}

// Each limit on a grid is 1.5 times the error of the scheme's own eigenvalues there.
typedef struct Fineness {
    int cells;
    double circle_cents, supported_cents, clamped_cents;
} Fineness;

static const Fineness grids[] = {{40, 6.6, 10.95, 24}, {80, 1.65, 2.7, 6.15}};

START_TEST(a_circular_membrane_has_the_zeros_of_bessel_functions)
{
    const double diameter = 0.4, speed = 60, lowest = 2.404826 * speed / (M_PI * diameter);
    double hz[] = {1, 1.5933, 2.1355, 2.2954, 2.6531, 2.9173};
    for (int i = 0; i < COUNT(hz); i++)
        hz[i] *= lowest;
    const Text body =
        text_of("type: membrane, shape: circle, size: %g, wave_speed: %g, cells: %d, decay: none", diameter,
                speed, grids[_i].cells);
    Sound sound =
        strike(solo_heard_at(body.chars, "type: impulse, at: [0.22, 0.41]", "[0.79, 0.62]"), 50 / lowest);
    expect_within(worst_cents(whole(&sound), hz, COUNT(hz), 40), grids[_i].circle_cents,
                  "cents, circle of %d cells", grids[_i].cells);
    sound_free(&sound);
}
END_TEST

START_TEST(a_rectangular_membrane_has_its_closed_form)
{
    const double x = 0.5, y = 0.35, speed = 80;
    const int orders[][2] = {{1, 1}, {2, 1}, {1, 2}, {3, 1}, {2, 2}, {3, 2}};
    double hz[COUNT(orders)];
    for (int i = 0; i < COUNT(orders); i++)
        hz[i] = speed / 2 * hypot(orders[i][0] / x, orders[i][1] / y);
    const int across = grids[_i].cells, down = across * 7 / 10;
    const Text body = text_of("type: membrane, size: [%g, %g], wave_speed: %g, cells: [%d, %d], decay: none",
                              x, y, speed, across, down);
    Sound sound = strike(solo_heard_at(body.chars, "type: impulse, at: [0.13, 0.21]", "[0.88, 0.83]"), 0.6);
    // A wave of phase theta a cell is slow by theta^2 / 24; the shortest here has two halves down the grid.
    const double limit = 1200 / M_LN2 * pow(2 * M_PI / (down + 1), 2) / 24;
    expect_within(worst_cents(whole(&sound), hz, COUNT(hz), 20), limit, "cents, rectangle of %d cells",
                  across);
    sound_free(&sound);
}
END_TEST

// Modes that are even or odd about the diagonal, as omega side^2 / kappa. The sum and the difference of two
// mirrored pickups part them, however close they lie.
static double square_plate_cents(const char *edges, int cells, const double even[4], const double odd[2])
{
    const double side = 0.5, thickness = 1.5 / (cells * cells);
    const double unit_hz = steel_plate_kappa(thickness) / (2 * M_PI * side * side);
    const Text body = text_of("type: plate, size: %g, thickness: %.9g, edges: %s, cells: %d, decay: none",
                              side, thickness, edges, cells);
    Text preset = solo(body.chars, "type: impulse, at: [0.19, 0.42]");
    append(&preset, "pickups: {a: {at: [0.83, 0.58]}, b: {at: [0.58, 0.83]}}");
    const double seconds = 0.33 / unit_hz;
    Sound sound = strike(preset, seconds);
    for (float *pair = sound.samples; pair < sound.samples + 2 * sound.n_frames; pair += 2) {
        const float a = pair[0], b = pair[1];
        pair[0] = a + b;
        pair[1] = a - b;
    }
    double worst = 0;
    for (int i = 0; i < 6; i++) {
        const double hz = unit_hz * (i < 4 ? even[i] : odd[i - 4]);
        worst = fmax(worst, worst_cents(clip_channel(&sound, i >= 4, 0, seconds), &hz, 1, 60));
    }
    sound_free(&sound);
    return worst;
}

START_TEST(a_supported_square_plate_has_its_closed_form)
{
    const double cents = square_plate_cents(
        "supported", grids[_i].cells, (double[]){19.739, 49.348, 78.957, 98.696}, (double[]){49.348, 98.696});
    expect_within(cents, grids[_i].supported_cents, "cents, supported square of %d cells", grids[_i].cells);
}
END_TEST

START_TEST(a_clamped_square_plate_has_the_converged_ritz_values)
{
    const double cents =
        square_plate_cents("clamped", grids[_i].cells, (double[]){35.985, 73.394, 108.217, 132.205},
                           (double[]){73.394, 131.581});
    expect_within(cents, grids[_i].clamped_cents, "cents, clamped square of %d cells", grids[_i].cells);
}
END_TEST

static void expect_stiff_string(const char *values, double length, double speed, double b, double limit_cents)
{
    double hz[12];
    int n_modes = 0;
    for (int n = 1; n <= COUNT(hz); n++) {
        hz[n - 1] = n * speed / (2 * length) * sqrt(1 + b * n * n);
        n_modes += hz[n - 1] < 10000;
    }
    const Text body = text_of("type: string, size: %g, wave_speed: %g, %s", length, speed, values);
    Sound sound = strike(solo_heard_at(body.chars, "type: impulse, at: 0.04", "0.95"), 30 / hz[0]);
    expect_within(worst_cents(whole(&sound), hz, n_modes, 50), limit_cents, "cents, %s", body.chars);
    sound_free(&sound);
}

// C2, C4 and C7.
static const struct {
    double length, speed, inharmonicity, limit_cents;
} piano_strings[] = {{1.9, 248.5, 7.4e-5, 0.1}, {0.62, 325.1, 3.77e-4, 0.75}, {0.09, 376.7, 8.56e-3, 16.5}};

START_TEST(piano_strings_have_their_partials)
{
    const double b = piano_strings[_i].inharmonicity;
    expect_stiff_string(text_of("inharmonicity: %g", b).chars, piano_strings[_i].length,
                        piano_strings[_i].speed, b, piano_strings[_i].limit_cents);
}
END_TEST

START_TEST(a_wire_takes_its_inharmonicity_from_its_diameter_and_material)
{
    const double length = 0.7, speed = 310, diameter = 0.0012;
    const double tension = steel_wire_kg(1, diameter) * speed * speed;
    const double b = pow(M_PI, 3) * STEEL_PA * pow(diameter, 4) / (64 * tension * length * length);
    expect_stiff_string("thickness: 1.2 mm, material: steel", length, speed, b, 0.75);
}
END_TEST

// Loss flattens the 5 Hz mode of this string by 43 cents. Its fifth partial must not rise to make up for
// that.
START_TEST(loss_does_not_stiffen_a_body_without_a_pitch)
{
    const double free_hz = 25, hz = sqrt(free_hz * free_hz - pow(3 * M_LN10 / (2 * M_PI), 2));
    Sound sound = strike(
        solo("type: string, size: 2, wave_speed: 20, inharmonicity: 0, decay: 1", "type: impulse, at: 0.05"),
        1.2);
    expect_within(worst_cents(whole(&sound), &hz, 1, 60), 0.1, "cents, damped slack string");
    sound_free(&sound);
}
END_TEST

// A square grid splits some of a circle's pairs, of which the report gives the middle.
static const struct {
    const char *body;
    double limit_cents;
} reported[] = {
    {"type: string, pitch: key, decay_high: 0.5", 0.1},
    {"type: string, pitch: 1500, detune: 30", 0.1},
    {"type: membrane, size: [0.5, 0.35], pitch: 400", 0.1},
    {"type: membrane, shape: circle, pitch: 300", 0.5},
    {"type: membrane, shape: circle, pitch: 900", 3},
    {"type: plate, size: [0.5, 0.37], pitch: 150", 0.1},
    {"type: plate, size: [0.5, 0.37], pitch: 150, edges: clamped", 0.1},
    {"type: plate, size: [0.5, 0.37], pitch: 900, edges: clamped", 0.1},
};

START_TEST(the_reported_modes_are_those_rendered)
{
    const bool string = _i < 2;
    const Text preset = solo_heard_at(reported[_i].body,
                                      string ? "type: impulse, at: 0.07" : "type: impulse, at: [0.21, 0.39]",
                                      string ? "0.94" : "[0.81, 0.62]");
    const TwBodyInfo info = first_body(preset, 48000);
    ck_assert_int_eq(info.n_modes, TW_MAX_MODES);
    Sound sound = strike(preset, 1);
    expect_within(worst_cents(whole(&sound), info.modes_hz, info.n_modes, 3 + reported[_i].limit_cents),
                  reported[_i].limit_cents, "cents from the report, %s", reported[_i].body);
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    const Trial trials[] = {{a_circular_membrane_has_the_zeros_of_bessel_functions, COUNT(grids)},
                            {a_rectangular_membrane_has_its_closed_form, COUNT(grids)},
                            {a_supported_square_plate_has_its_closed_form, COUNT(grids)},
                            {a_clamped_square_plate_has_the_converged_ritz_values, COUNT(grids)},
                            {piano_strings_have_their_partials, COUNT(piano_strings)},
                            {a_wire_takes_its_inharmonicity_from_its_diameter_and_material, 1},
                            {loss_does_not_stiffen_a_body_without_a_pitch, 1},
                            {the_reported_modes_are_those_rendered, COUNT(reported)}};
    return suite_of("modes", trials, COUNT(trials));
}
