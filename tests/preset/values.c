// What valid presets mean: values, units, curves and defaults.
#include "tests/preset/helpers.h"

#include <math.h>

static const double ROUNDING = 1e-11;  // A few last bits of the largest value compared, 14 kHz.

START_TEST(every_section_is_read)
{
    TwPreset *preset = accepted(SMALL_PIANO, NULL);
    ck_assert_str_eq(tw_preset_name(preset), "Small piano");
    ck_assert_int_eq(preset->voices, 128);
    ck_assert_int_eq(preset->n_bodies, 2);
    const TwBodySpec *board = &preset->bodies[1];
    ck_assert_str_eq(board->name, "board");
    ck_assert_str_eq(tw_body_type_name(board->type), "plate");
    ck_assert(board->edges == TW_EDGES_CLAMPED && board->size.n_axes == 2);
    ck_assert_double_eq(constant(&board->size.axis[1]), 0.9);
    ck_assert_double_eq(constant(&preset->exciters[0].hardness), 0.6);
    ck_assert(preset->n_links == 1 && preset->links[0].from == 0 && preset->links[0].to == 1);
    ck_assert_double_eq(constant(&preset->pickups[0].pan), -0.8);
    const TwControlSpec *ring = &preset->controls[0];
    ck_assert(ring->cc == 72 && ring->set.n_items == 1 && !ring->set.items[0].adds);
    ck_assert_double_eq(ring->set.items[0].ends[1], 4);
    tw_preset_free(preset);
}
END_TEST

START_TEST(marks_point_at_the_value_or_at_the_part_that_lacks_it)
{
    TwPreset *preset = accepted(SMALL_PIANO, SETTINGS("bodies.board.decay=2"));
    const TwBodySpec *board = &preset->bodies[1];
    TwError error;
    tw_explain_at(&error, board->thickness.mark, "is %g", 0.5);
    ck_assert_str_eq(error.message, "p.yaml:15:16: bodies.board.thickness: is 0.5");
    tw_explain_at(&error, board->cells.mark, "x");
    ck_assert_str_eq(error.message, "p.yaml:12:3: bodies.board.cells: x");
    tw_explain_at(&error, board->decay.mark, "x");
    ck_assert_str_eq(error.message, "--set bodies.board.decay=2: bodies.board.decay: x");
    tw_preset_free(preset);
}
END_TEST

// Each pair is the same preset, to the last bit.
static const char *const SYNONYMS[][2] = {
    {STRING("thickness: 0.19 mm, size: 14 in"), STRING("thickness: 0.00019, size: 0.3556")},
    {STRING("size: 65cm, decay: 20 ms, pitch: 1.2 kHz"), STRING("size: 0.65, decay: 0.02, pitch: 1200")},
    {STRING("thickness: '1e-3', decay: \"+2.\", release: .5"),
     STRING("thickness: 0.001, decay: 2, release: 0.5")},
    {STRING("size: 65\u00A0cm, pitch: 100 hz"), STRING("size: 0.65, pitch: 100")},
    {STRING("material: {youngs_modulus: 200 GPa, density: 7.85 g/cm^3, poisson: 0.3}"),
     STRING("material: Steel")},
    {MEMBRANE("material: {poisson: 0.38}"), MEMBRANE("material: mylar")},
    {PLATE("material: Quartersawn Spruce"), PLATE("material: quartersawn_spruce")},
    {PLATE("thickness: 900 \u00B5m, material: {density: 2 g/cm\u00B3}"),
     PLATE("thickness: 0.0009, material: {density: 2000}")},
    {"{\"bodies\": {\"b\": {\"type\": \"string\", \"detune\": [0,5]}}}", STRING("detune: [0, 5]")},
    {PLATE("material: aluminum"), PLATE("material: ALUMINIUM")},
    {"bodies: {b: {type: Membrane, shape: CIRCLE, pitch: a4}}", MEMBRANE("shape: circle, pitch: 440")},
    {STRING("pitch: A3") "reference: 415 Hz", STRING("pitch: 207.5") "reference: 415"},
    {STRING("pitch: Key, per_note: no"), STRING("pitch: key, per_note: false")},
    {STRING("decay: {C8: 1, 21: 9}"), STRING("decay: {A0: 9, 108: 1}")},
    {STRING("decay: null, release: none, size: ~") "links:\ndescription:", STRING("")},
    {STRING("detune: [-1,0,1]"), STRING("detune: [-1, 0, 1 cent]")},
    {STRING("detune: [-1.5,1.5]"), STRING("detune: [-1.5, 1.5]")},
    {STRING("detune: {A0: [0, 1], C8: [2, 3]}"), STRING("detune: [{A0: 0, C8: 2}, {A0: 1, C8: 3}]")},
    {PLATE("size: [2,1], cells: [20,10]"), PLATE("size: [2, 1], cells: [20, 10]")},
    {STRING("") "exciters: {e: {type: mallet, mass: 9 g, keys: [38,40]}}",
     STRING("") "exciters: {e: {type: mallet, body: b, mass: 0.009, keys: [D2, e2]}}"},
    {STRING("") "gain: -6 dB\ndescription: |\n  two\n  lines\n",
     STRING("") "gain: -6\ndescription: two lines"},
    {"bodies: {a: &s {type: string, decay: &d 2}, b: *s, c: {release: *d, <<: [{decay: 3}, *s]}}",
     "bodies: {a: {type: string, decay: 2}, b: {type: string, decay: 2}, c: {type: string, decay: 3, "
     "release: 2}}"},
    {"bodies: {a: &s {type: string, inharmonicity: 0}, b: {<<: *s, type: plate, inharmonicity: null}}",
     "bodies: {a: {type: string, inharmonicity: 0}, b: {type: plate}}"},
    {"---\n" STRING("decay:\t2") "---\n", STRING("decay: 2")},
};

START_TEST(other_spellings_give_the_same_preset)
{
    expect_same(accepted(SYNONYMS[_i][0], NULL), accepted(SYNONYMS[_i][1], NULL));
}
END_TEST

#define BOARD_FIRST(link)                                                                                    \
    "bodies: {p: {type: plate}, s: {type: string, pitch: key}}\nlinks: {l: {type: " link "}}\n"
#define STRING_TO_BOARD "exciters: {mallet: {type: mallet, body: s}}\npickups: {out: {body: p}}"

// Each preset on the left leaves out what the one on the right spells.
static const char *const DEFAULTS[][2] = {
    {STRING(""),
     STRING("per_note: false, detune: 0, decay: 4, decay_high: 4, thickness: 0.001, material: steel")  //
     "format: 1\nvoices: 64\ngain: 0\nmix: 1\nreference: 440\nbend_range: 2\n"
     "exciters: {mallet: {type: mallet, at: 0.12, keys: C-1..G9, hardness: 0.5, exponent: 2.3}}\n"
     "pickups: {out: {at: 0.9, gain: 0}}"},
    {MEMBRANE(""), MEMBRANE("shape: rectangle, decay: 0.8, thickness: 0.00019, material: mylar")  //
     "exciters: {mallet: {type: mallet, at: [0.31, 0.43]}}\npickups: {out: {at: [0.72, 0.64]}}"},
    {PLATE(""), PLATE("edges: supported, decay: 3, thickness: 0.001, material: steel")},
    {STRING("pitch: key, decay: {A0: 9, C8: 1}"),
     STRING("pitch: key, per_note: true, decay: {A0: 9, C8: 1}, decay_high: {A0: 9, C8: 1}")},
    {STRING("") "exciters: {p: {type: pluck}, i: {type: input}}",
     STRING("") "exciters: {p: {type: pluck, rise: 0.02, hardness: 1}, i: {type: input, gain: 0}}"},
    {"bodies: {s: {type: string}, p: {type: plate}}\n"
     "links: {a: {type: feed, from: s, to: p}, b: {type: feed, from: p, to: s}, c: {type: spring, from: s, "
     "to: p}}",
     "bodies: {s: {type: string}, p: {type: plate}}\n"
     "exciters: {mallet: {type: mallet, body: s}}\npickups: {out: {body: p}}\nlinks:\n"
     "  a: {type: feed, from: s, from_at: 1, to: p, to_at: [0.72, 0.64], gain: 0}\n"
     "  b: {type: feed, from: p, from_at: [0.72, 0.64], to: s, to_at: 0.9}\n"
     "  c: {type: spring, from: s, from_at: 0.995, to: p, stiffness: 5000}"},
    {BOARD_FIRST("feed, from: s, to: p"), BOARD_FIRST("feed, from: s, to: p") STRING_TO_BOARD},
    {BOARD_FIRST("spring, from: s, to: p"), BOARD_FIRST("spring, from: s, to: p") STRING_TO_BOARD},
    {BOARD_FIRST("spring, from: p, to: s"), BOARD_FIRST("spring, from: p, to: s") STRING_TO_BOARD},
};

START_TEST(defaults_are_the_documented_ones)
{
    expect_same(accepted(DEFAULTS[_i][0], NULL), accepted(DEFAULTS[_i][1], NULL));
}
END_TEST

START_TEST(what_the_physics_decides_stays_not_given)
{
    TwPreset *preset = accepted(STRING("decay: none"), NULL);
    const TwBodySpec *body = preset->bodies;
    const TwCurve curves[] = {body->pitch,         body->release,          body->wave_speed,
                              body->inharmonicity, preset->exciters->mass, preset->exciters->stiffness,
                              preset->pickups->pan};
    for (int i = 0; i < COUNT(curves); i++)
        ck_assert(!tw_curve_given(&curves[i]));
    ck_assert(body->size.n_axes == 0 && body->cells.n_axes == 0 && body->n_course == 1);
    ck_assert(isinf(constant(&body->decay)) && isinf(constant(&body->decay_high)));
    tw_preset_free(preset);
}
END_TEST

START_TEST(pitch_key_is_equal_temperament_from_the_reference)
{
    TwPreset *preset = accepted(STRING("pitch: key") "reference: 442", NULL);
    for (int key = 0; key < TW_KEYS; key++)
        ck_assert_double_eq_tol(tw_curve_at(&preset->bodies->pitch, key), 442 * pow(2, (key - 69) / 12.0),
                                10 * ROUNDING);
    tw_preset_free(preset);
}
END_TEST

START_TEST(curves_are_geometric_unless_additive_or_ending_in_zero)
{
    TwPreset *preset = accepted(STRING("decay: {40: 16, 60: 1, 80: 9}, inharmonicity: {40: 0, 60: 0.5}")  //
                                "pickups: {p: {at: {40: 0.1, 60: 0.9}, gain: {40: 1, 60: 9}}}",
                                NULL);
    const TwCurve *decay = &preset->bodies->decay;
    const double expected[][2] = {{0, 16}, {40, 16}, {50, 4}, {60, 1}, {70, 3}, {80, 9}, {127, 9}};
    for (int i = 0; i < COUNT(expected); i++)
        ck_assert_double_eq_tol(tw_curve_at(decay, (int)expected[i][0]), expected[i][1], ROUNDING);
    ck_assert_double_eq_tol(tw_curve_at(&preset->bodies->inharmonicity, 50), 0.25, ROUNDING);
    ck_assert_double_eq_tol(tw_curve_at(&preset->pickups->at.axis[0], 50), 0.5, ROUNDING);
    ck_assert_double_eq_tol(tw_curve_at(&preset->pickups->gain, 50), 5, ROUNDING);
    tw_preset_free(preset);
}
END_TEST

START_TEST(a_position_with_a_unit_is_a_coordinate)
{
    TwPreset *preset = accepted(PLATE("") "pickups: {p: {at: [150 cm, 0.5]}}", NULL);
    const TwVector *at = &preset->pickups->at;
    ck_assert(at->n_axes == 2 && at->metres[0] && !at->metres[1]);
    ck_assert_double_eq(constant(&at->axis[0]), 1.5);
    tw_preset_free(preset);
}
END_TEST

START_TEST(keys_take_numbers_names_and_ranges)
{
    TwPreset *preset =
        accepted(STRING("") "exciters: {e: {type: pluck, keys: [38, C3..B3, 126 .. 127]}}", NULL);
    for (int key = 0; key < TW_KEYS; key++)
        ck_assert_int_eq(preset->exciters->keys[key], key == 38 || (key >= 48 && key <= 59) || key >= 126);
    tw_preset_free(preset);
}
END_TEST

START_TEST(key_names_are_read_and_written)
{
    const struct {
        const char *text;
        int key;
    } cases[] = {{"60", 60}, {"C4", 60},  {"f#2", 42}, {"Bb3", 58},  {"bb3", 58},  {"b3", 59},
                 {"C-1", 0}, {"G9", 127}, {"G#9", -1}, {"Cb-1", -1}, {"128", -1},  {"-1", -1},
                 {"H4", -1}, {"C", -1},   {"", -1},    {"C4x", -1},  {"60.5", -1}, {"4294967356", -1}};
    for (int i = 0; i < COUNT(cases); i++)
        ck_assert_msg(tw_key_parse(cases[i].text) == cases[i].key, "%s", cases[i].text);
    char name[8];
    ck_assert_str_eq(tw_key_name(42, name), "F#2");
    for (int key = 0; key < TW_KEYS; key++)
        ck_assert_int_eq(tw_key_parse(tw_key_name(key, name)), key);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = plain_suite("preset values", &tests);
    tcase_add_test(tests, every_section_is_read);
    tcase_add_test(tests, marks_point_at_the_value_or_at_the_part_that_lacks_it);
    tcase_add_loop_test(tests, other_spellings_give_the_same_preset, 0, COUNT(SYNONYMS));
    tcase_add_loop_test(tests, defaults_are_the_documented_ones, 0, COUNT(DEFAULTS));
    tcase_add_test(tests, what_the_physics_decides_stays_not_given);
    tcase_add_test(tests, pitch_key_is_equal_temperament_from_the_reference);
    tcase_add_test(tests, curves_are_geometric_unless_additive_or_ending_in_zero);
    tcase_add_test(tests, a_position_with_a_unit_is_a_coordinate);
    tcase_add_test(tests, keys_take_numbers_names_and_ranges);
    tcase_add_test(tests, key_names_are_read_and_written);
    return suite;
}
