// Each kind of mistake gets its position, its path and its cause.
#include "tests/preset/helpers.h"

#include <stdio.h>

#define EXCITER(keys) STRING("") "exciters: {e: {" keys "}}"
#define CONTROL(keys) STRING("") "controls: {c: {" keys "}}"
#define MOVES(path) "controls: {c: {set: {" path ": [0.5, 1]}}}"
#define TWO_BODIES "bodies: {wire: {type: string}, board: {type: plate}}\n"

static const struct {
    const char *text, *place, *cause;
} MISTAKES[] = {
    // Keys and names.
    {STRING("decya: 1"), "1:29: bodies.b.decya", "did you mean decay?"},
    {STRING("Decay: 1"), "1:29: bodies.b.Decay", "unknown key; allowed: type, pitch, "},
    {STRING("decay:1"), "1:29: bodies.b.decay:1", "space after the colon"},
    {STRING("edges: clamped"), "1:29: bodies.b.edges", "this string does not take edges"},
    {EXCITER("type: pluck, mass: 1"), "2:29: exciters.e.mass", "this pluck does not take mass"},
    {"bodies: {b: {tpye: string}}", "1:14: bodies.b.tpye", "did you mean type?"},
    {"bodies: {b: {decay: 1}}", "1:10: bodies.b.type", "missing; allowed: string, bar, membrane, plate"},
    {"bodies: {b: {type: strng}}", "1:20: bodies.b.type", "did you mean string?"},
    {STRING("material: stele"), "1:39: bodies.b.material", "did you mean steel?"},
    {STRING("material: {dens: 1}"), "1:40: bodies.b.material.dens", "did you mean density?"},
    {TWO_BODIES "pickups: {p: {body: bord}}", "2:21: pickups.p.body", "wire, board; did you mean board?"},
    {TWO_BODIES "pickups: {p: {}}", "2:11: pickups.p.body", "several bodies; allowed: wire, board"},
    {"bodies: {a.b: {type: string}}", "1:10: bodies.a.b", "part of a path"},
    {STRING("decay: 1, decay: 2"), "1:39: bodies.b.decay", "duplicate key"},
    {STRING("") "gain: 1\ngain: 2", "3:1: gain", "first given on line 2"},
    {STRING("decay: {C4: 1, 60: 2}"), "1:44: bodies.b.decay.60", "duplicate key"},
    {STRING("<<: {}, <<: {}"), "1:37: bodies.b", "duplicate key"},

    // What this version cannot play.
    {"format: 2\nshapes: 1", "1:9: format", "reads only format 1"},
    {"bodies: {b: {type: tube, edges: free}}", "1:20: bodies.b.type",
     "allowed: string, bar, membrane, plate, room"},
    {EXCITER("type: reed"), "2:22: exciters.e.type", "allowed: impulse, mallet, pluck, bow, input"},
    {STRING("") "links: {l: {type: rope}}", "2:19: links.l.type", "allowed: feed, spring"},
    {PLATE("edges: hinged"), "1:36: bodies.b.edges", "allowed: supported, clamped"},
    {PLATE("shape: star"), "1:36: bodies.b.shape", "allowed: rectangle"},
    {MEMBRANE("shape: star"), "1:37: bodies.b.shape", "allowed: rectangle, circle, or a picture"},
    {MEMBRANE("shape: star.png"), "1:37: bodies.b.shape", "star.png\": No such file"},
    {STRING("overtones: 4"), "1:29: bodies.b.overtones", "this string does not take overtones"},
    {STRING("") "tuning: just.scl", "2:9: tuning", "cannot read"},

    // Numbers.
    {STRING("decay: 0"), "1:36: bodies.b.decay", "out of range; allowed: 0.0001 to 1e+06 s, or none"},
    {STRING("decay: 1e999"), "1:36: bodies.b.decay", "out of range"},
    {STRING("decay: nan"), "1:36: bodies.b.decay", "found 'nan'"},
    {STRING("decay: 0x10"), "1:36: bodies.b.decay", "found '0x10'"},
    {STRING("decay: [1, 2]"), "1:36: bodies.b.decay", "found a list"},
    {STRING("") "gain:", "2:6: gain", "found nothing"},
    {STRING("decay: 3 mm"), "1:36: bodies.b.decay", "'mm' is not a unit of this value; allowed: s, ms"},
    {STRING("inharmonicity: 1 m"), "1:44: bodies.b.inharmonicity", "not a plain number"},
    {STRING("pitch: keys"), "1:36: bodies.b.pitch", "did you mean key?"},
    {STRING("cells: 4096"), "1:36: bodies.b.cells", "from 1 to 4095"},
    {PLATE("cells: [8, 65537]"), "1:40: bodies.b.cells", "from 1 to 65536"},
    {STRING("cells: 9.5"), "1:36: bodies.b.cells", "a whole number"},
    {STRING("per_note: maybe"), "1:39: bodies.b.per_note", "true, false"},
    {STRING("detune: \u22123"), "1:37: bodies.b.detune", "a typographic minus"},
    {STRING("material: \u201Csteel\u201D"), "1:39: bodies.b.material", "curly quotes"},

    // Lists and curves.
    {STRING("size: [1, 2]"), "1:35: bodies.b.size", "one number on a string"},
    {MEMBRANE("size: [1, 2], shape: circle"), "1:36: bodies.b.size", "diameter"},
    {PLATE("") "pickups: {p: {at: 0.5}}", "2:19: pickups.p.at", "[x, y]"},
    {EXCITER("type: pluck, at: 1.5"), "2:33: exciters.e.at", "or a length with its unit"},
    {EXCITER("type: pluck, at: {A0: 0.1, C8: 1 cm}"), "2:47: exciters.e.at.C8", "mixed"},
    {STRING("decay: {H2: 1}"), "1:37: bodies.b.decay.H2", "not a key of the keyboard"},
    {STRING("decay: {A0: none, C8: 1}"), "1:41: bodies.b.decay.A0", "found 'none'"},
    {STRING("cells: {A0: 9, C8: 5}"), "1:36: bodies.b.cells", "found a map"},
    {STRING("detune: [1, 2, 3, 4, 5, 6, 7, 8, 9]"), "1:37: bodies.b.detune", "up to 8"},
    {STRING("detune: {A0: 0, C8: [1, 2]}"), "1:49: bodies.b.detune.C8", "same number of values"},
    {EXCITER("type: pluck, keys: [1, 128]"), "2:39: exciters.e.keys", "0 to 127"},
    {EXCITER("type: pluck, keys: C4..C3"), "2:35: exciters.e.keys", "lower key first"},

    // Decimal commas.
    {"bodies:\n  b:\n    type: string\n    decay: 0,5", "4:12: bodies.b.decay", "decimal comma"},
    {STRING("decay: 0,5"), "1:36: bodies.b.decay", "decimal comma; write 0.5"},
    {STRING("decay: {A0: 1,5 s, C8: 1}"), "1:41: bodies.b.decay.A0", "decimal comma"},
    {STRING("decay: {A0: 1,5, C8: 2,5}"), "1:41: bodies.b.decay.A0", "decimal comma"},
    {PLATE("") "pickups: {p: {at: [0,3, 0,4]}}", "2:20: pickups.p.at", "decimal comma; write 0.3"},
    {STRING("size: [1,5]"), "1:36: bodies.b.size", "decimal comma"},
    {STRING("detune: [0,5]"), "1:38: bodies.b.detune", "decimal comma"},
    {STRING("detune: [-1,1]"), "1:38: bodies.b.detune", "write [-1, 1] for two, or [-1.1] for one"},
    {STRING("detune: [0, -1,5]"), "1:41: bodies.b.detune", "write -1, 5 for two, or -1.5 for one"},
    {STRING("detune: {\"F#2\": [-1,5]}"), "1:46: bodies.b.detune.F#2", "decimal comma"},
    {"{\"bodies\": {\"b\": {\"type\": \"string\", \"detune\": [-1,5, 1,5]}}}", "1:48: bodies.b.detune",
     "decimal comma"},
    {CONTROL("set: {mix: [0,25, 4]}"), "2:28: controls.c.set.mix", "decimal comma"},

    // Controls.
    {CONTROL("cc: 1"), "2:12: controls.c.set", "missing"},
    {CONTROL("cc: 120, set: {mix: [1, 1]}"), "2:20: controls.c.cc", "0 to 119"},
    {CONTROL("set: {bodies.c.decay: [1, 2]}"), "2:22: controls.c.set.bodies.c.decay", "no body named 'c'"},
    {CONTROL("set: {bodies.b.decai: [1, 2]}"), "2:22: controls.c.set.bodies.b.decai", "did you mean decay?"},
    {CONTROL("set: {bodies.b.size: [1, 2]}"), "2:22: controls.c.set.bodies.b.size", "cannot move"},
    {CONTROL("set: {bodies.b.cells: [1, 2]}"), "2:22: controls.c.set.bodies.b.cells", "the body's grid"},
    {CONTROL("set: {bodies.b.thickness: [1, 2]}"), "2:22: controls.c.set.bodies.b.thickness",
     "the body's grid"},
    {CONTROL("set: {bodies.b.material.density: [1, 2]}"), "2:22: controls.c.set.bodies.b.material.density",
     "the body's grid"},
    {CONTROL("set: {bend_range: [1, 2]}"), "2:22: controls.c.set.bend_range", "how the instrument is built"},
    {CONTROL("set: {bodies.b.detune.0: [1, 2]}"), "2:22: controls.c.set.bodies.b.detune.0", "as a whole"},
    {CONTROL("set: {bodies.b.release: [1, 2]}"), "2:22: controls.c.set.bodies.b.release", "no damper"},
    {CONTROL("set: {pickups.out.pan: [-1, 1]}"), "2:22: controls.c.set.pickups.out.pan",
     "give this one a `pan`"},
    {STRING("decay: none") MOVES("bodies.b.decay"), "2:22: controls.c.set.bodies.b.decay", "give it a time"},
    {STRING("pitch: 99") MOVES("bodies.b.wave_speed"), "2:22: controls.c.set.bodies.b.wave_speed",
     "has a `pitch`"},
    {STRING("inharmonicity: 0") MOVES("bodies.b.inharmonicity"),
     "2:22: controls.c.set.bodies.b.inharmonicity", "it is 0"},
    {EXCITER("type: mallet, stiffness: 9") "\n" MOVES("exciters.e.hardness"),
     "3:22: controls.c.set.exciters.e.hardness", "has a `stiffness`"},
    {TWO_BODIES "links: {s: {type: spring, from: wire, to: board}}\n" MOVES("links.s.to_at"),
     "3:22: controls.c.set.links.s.to_at", "built into the grids"},
    {CONTROL("set: {bodies.b: [1, 2]}"), "2:22: controls.c.set.bodies.b", "a whole body"},
    {CONTROL("set: {bodies.b.decay: [0, 2]}"), "2:39: controls.c.set.bodies.b.decay", "out of range"},
    {CONTROL("set: {gain: 3}"), "2:28: controls.c.set.gain", "two amounts to add"},

    // The file as a whole.
    {"", "1:1", "the preset is empty"},
    {"name: x", "1:1: bodies", "missing"},
    {"```yaml\n" STRING(""), "1:1", "Markdown"},
    {"format:\u00A01\n" STRING(""), "2:7", "line 1 has a no-break space"},
    {STRING("") "pickups:\n  p:\n    at: 0.5\n\u00A0 \u00A0 gain: -6", "5:1", "no-break space"},
    {"MThd", "1:1", "a preset is a YAML map"},
    {"bodies: {}", "1:9: bodies", "at least one body"},
    {"bodies:\n  - type: string", "2:3: bodies", "found a list; allowed: a map"},
    {"bodies:\n  b:\n  type: string", "2:5: bodies.b", "indented under its name"},
    {STRING("") "pickups: {}", "2:10: pickups", "at least one pickup"},
    {"bodies:\n\tb: {type: string}", "2:1", "a tab is not allowed"},
    {"bodies:\n  b:\n    type: string\n\tdecay: 1", "4:1", "a tab is not allowed"},
    {"bodies: {b: {type: string}\ngain: 1", "2:1", "that starts on line 1"},
    {STRING("decay: *long"), "1:36", "undefined alias"},
    {STRING("<<: 3"), "1:33: bodies.b", "merges maps"},
    {STRING("decay: !half 3"), "1:36: bodies.b.decay", "tag '!half'"},
    {STRING("") "---\ngain: 1", "2:1", "second YAML document"},
    {STRING("") "name: caf\xE9 noir", "2:11", "save it as UTF-8"},
    {STRING("") "name: \"\\e[2J\"", "2:7: name", "control characters"},
    {STRING("") "\"a\\x9b\": 1", "2:1", "control characters"},
    {STRING("decay: \"1\\0 ms\""), "1:36: bodies.b.decay", "control characters"},
    {"bodies: &loop {b: *loop}", "1:9: bodies.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b", "alias contains itself"},
};

START_TEST(a_mistake_gets_its_place_and_cause)
{
    const TwError error = refused(MISTAKES[_i].text, NULL);
    char start[100];
    (void)snprintf(start, sizeof start, "p.yaml:%s: ", MISTAKES[_i].place);
    expect_message(&error, start, MISTAKES[_i].cause);
}
END_TEST

START_TEST(a_name_like_no_other_gets_no_guess)
{
    const TwError error = refused(PLATE("edges: hinged"), NULL);
    ck_assert_str_eq(error.message,
                     "p.yaml:1:36: bodies.b.edges: found 'hinged'; allowed: supported, clamped, free");
}
END_TEST

START_TEST(a_song_in_place_of_the_preset_is_named)
{
    const TwError error = refused_bytes("MThd\0\0\0\6", 8, NULL);
    expect_message(&error, "p.yaml: ", "a MIDI file");
}
END_TEST

START_TEST(the_error_may_be_null_but_the_text_may_not)
{
    TwPreset *preset = NULL;
    ck_assert_int_eq(tw_preset_parse("x", 1, NULL, NULL, 0, &preset, NULL), TW_BAD_PRESET);
    ck_assert_int_eq(tw_preset_parse(NULL, 1, NULL, NULL, 0, &preset, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_preset_parse("x", 1, NULL, NULL, 1, &preset, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_preset_load(NULL, NULL, 0, &preset, NULL), TW_BAD_ARGUMENT);
    tw_preset_free(preset);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = plain_suite("preset errors", &tests);
    tcase_add_loop_test(tests, a_mistake_gets_its_place_and_cause, 0, COUNT(MISTAKES));
    tcase_add_test(tests, a_name_like_no_other_gets_no_guess);
    tcase_add_test(tests, a_song_in_place_of_the_preset_is_named);
    tcase_add_test(tests, the_error_may_be_null_but_the_text_may_not);
    return suite;
}
