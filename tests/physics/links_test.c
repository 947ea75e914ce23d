// Springs and feeds against theory.
#include "tests/physics/lab.h"

#define WIRE "type: string, pitch: 200, size: 0.8, inharmonicity: 0, decay: none"
#define WIRE_HZ 200.0
#define WIRE_M 0.8

// The metres that a newton at `hz` moves the place where it acts.
typedef double Receptance(double hz);

// At 0.3 of its length.
static double wire_receptance(double hz)
{
    const double phase = M_PI * hz / WIRE_HZ,
                 tension = steel_wire_kg(1, 0.001) * pow(2 * WIRE_M * WIRE_HZ, 2);
    return WIRE_M * sin(0.3 * phase) * sin(0.7 * phase) / (tension * phase * sin(phase));
}

#define SHEET "type: plate, size: [0.4, 0.3], thickness: 2 mm, decay: none"

static double sheet_hz(int i, int j)
{
    return M_PI / 2 * steel_plate_kappa(0.002) * (pow(i / 0.4, 2) + pow(j / 0.3, 2));
}

// At [0.4, 0.45], as a sum over its modes.
static double sheet_receptance(double hz)
{
    const double modal_kg = STEEL_KG_M3 * 0.4 * 0.3 * 0.002 / 4;
    double sum = 0;
    for (int i = 1; i <= 40; i++)
        for (int j = 1; j <= 40; j++)
            sum += pow(sin(0.4 * i * M_PI) * sin(0.45 * j * M_PI), 2) / (pow(sheet_hz(i, j), 2) - hz * hz);
    return sum / (4 * M_PI * M_PI * modal_kg);
}

// Joined bodies ring where their receptances and the spring's add up to nothing.
static double joined_hz(Receptance *one, Receptance *other, double stiffness, double low_hz, double high_hz)
{
    for (int i = 0; i < 40; i++) {
        const double hz = (low_hz + high_hz) / 2;
        *(one(hz) + other(hz) + 1 / stiffness < 0 ? &low_hz : &high_hz) = hz;
    }
    return low_hz;
}

static Sound strike_joined(const char *one, const char *from_at, const char *other, const char *to_at,
                           double stiffness)
{
    return strike(text_of("bodies: {a: {%s}, b: {%s}}\nexciters: {hit: {type: impulse, body: a}}\npickups: "
                          "{out: {body: a}}\n"
                          "links: {s: {type: spring, from: a, from_at: %s, to: b, to_at: %s, stiffness: %g}}",
                          one, other, from_at, to_at, stiffness),
                  2);
}

static void expect_shift(const Sound *sound, double free_hz, double wanted_hz, const char *what)
{
    const double hz = measure_frequency(whole(sound), wanted_hz, cents_between(wanted_hz, free_hz) / 3);
    expect_within(100 * (hz - wanted_hz) / (wanted_hz - free_hz), 2, "%% of a shift of %.1f Hz, %s",
                  wanted_hz - free_hz, what);
}

static const double stiffnesses[] = {100, 1000, 10000};

START_TEST(a_spring_raises_the_opposed_mode_of_two_strings_and_leaves_the_other)
{
    Sound sound = strike_joined(WIRE, "0.3", WIRE, "0.3", stiffnesses[_i]);
    expect_shift(&sound, WIRE_HZ,
                 joined_hz(wire_receptance, wire_receptance, stiffnesses[_i], WIRE_HZ, 1.9 * WIRE_HZ),
                 "two strings");
    expect_within(cents_between(measure_frequency(whole(&sound), WIRE_HZ, 5), WIRE_HZ), 1,
                  "cents in the common mode");
    sound_free(&sound);
}
END_TEST

START_TEST(a_spring_raises_the_opposed_mode_of_two_plates)
{
    const double free_hz = sheet_hz(1, 1), stiffness = 1e4;
    Sound sound = strike_joined(SHEET, "[0.4, 0.45]", SHEET, "[0.4, 0.45]", stiffness);
    expect_shift(&sound, free_hz,
                 joined_hz(sheet_receptance, sheet_receptance, stiffness, free_hz, 1.5 * free_hz),
                 "two plates");
    sound_free(&sound);
}
END_TEST

START_TEST(a_spring_to_a_plate_raises_a_string)
{
    Sound sound = strike_joined(WIRE, "0.3", SHEET, "[0.4, 0.45]", 1000);
    expect_shift(&sound, WIRE_HZ, joined_hz(wire_receptance, sheet_receptance, 1000, WIRE_HZ, 1.15 * WIRE_HZ),
                 "string to plate");
    sound_free(&sound);
}
END_TEST

#define GAUGE "gauge: {type: plate, pitch: 300, decay: 20 ms}"

static Clip steady(const Sound *sound, int channel)
{
    return clip_channel(sound, channel, 0.1, 0.3);
}

// What the gauge plays for each newton.
static double gauge_reading(double hz)
{
    static float input[14400];
    for (int i = 0; i < COUNT(input); i++)
        input[i] = (float)(0.1 * sin(2 * M_PI * hz * i / 48000));
    Sound sound =
        rig_render(&(Take){.preset = "bodies: {" GAUGE "}\nexciters: {in: {type: input, at: [0.3, 0.4]}}",
                           .seconds = 0.3,
                           .input = input,
                           .config.n_input_channels = 1});
    const double reading = measure_amplitude(steady(&sound, 0), hz);
    sound_free(&sound);
    return reading;
}

static const struct {
    double hz, from_at, gain_db;
    int n_partials;
} feeds[] = {{200, 1, 0, 5}, {200, 0, -12, 5}, {200, 0.37, 0, 5}, {3000, 1, 0, 1}};

// A partial that moves at V pulls on the ends with V times the string's impedance.
START_TEST(a_feed_passes_the_force_at_an_end_and_the_velocity_elsewhere)
{
    const double hz = feeds[_i].hz, from_at = feeds[_i].from_at,
                 impedance = steel_wire_kg(WIRE_M, 0.001) * 2 * hz;
    Sound sound = strike(
        text_of("bodies: {wire: {type: string, pitch: %g, size: %g, inharmonicity: 0, decay: none}, " GAUGE
                "}\n"
                "exciters: {hit: {type: impulse, body: wire}}\n"
                "links: {f: {type: feed, from: wire, from_at: %g, to: gauge, to_at: [0.3, 0.4], gain: %g}}\n"
                "pickups: {force: {body: gauge}, speed: {body: wire, at: 0.37, gain: 20}}",
                hz, WIRE_M, from_at, feeds[_i].gain_db),
        0.3);
    for (int n = 1; n <= feeds[_i].n_partials; n++) {
        const double speed = measure_amplitude(steady(&sound, 1), n * hz);
        const double wanted = from_at == 0.37 ? speed : impedance * speed / fabs(sin(n * M_PI * 0.37));
        const double newtons = measure_amplitude(steady(&sound, 0), n * hz) / gauge_reading(n * hz);
        expect_within(decibels(newtons / wanted) - feeds[_i].gain_db, 0.2, "dB fed from %g at %g Hz", from_at,
                      n * hz);
    }
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    const Trial trials[] = {
        {a_spring_raises_the_opposed_mode_of_two_strings_and_leaves_the_other, COUNT(stiffnesses)},
        {a_spring_raises_the_opposed_mode_of_two_plates, 1},
        {a_spring_to_a_plate_raises_a_string, 1},
        {a_feed_passes_the_force_at_an_end_and_the_velocity_elsewhere, COUNT(feeds)}};
    return suite_of("links", trials, COUNT(trials));
}
