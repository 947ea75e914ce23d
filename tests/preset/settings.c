// PATH=VALUE settings.
#include "tests/preset/helpers.h"

#include <stdio.h>

static const struct {
    const char *before;
    const char *settings[4];
    const char *after;
} EDITS[] = {
    {STRING("decay: 1"), {"bodies.b.decay=3"}, STRING("decay: 3")},
    {STRING(""), {"bodies.b.size = 50 cm", "gain=-6"}, STRING("size: 0.5") "gain: -6"},
    {STRING(""), {"bodies.b.decay=1", "bodies.b.decay=2"}, STRING("decay: 2")},
    {STRING("decay: 1"), {"bodies.b.decay=null", "bodies.b.size=null"}, STRING("")},
    {STRING("decay: {A0: 9, C8: 1}"), {"bodies.b.decay={C4: 2, C5: 1}"}, STRING("decay: {C4: 2, C5: 1}")},
    {STRING("decay: {A0: 9}"), {"bodies.b.decay.C8=1"}, STRING("decay: {A0: 9, C8: 1}")},
    {PLATE("size: [1, 2]"), {"bodies.b.size.1=3"}, PLATE("size: [1, 3]")},
    {STRING("inharmonicity: 0"), {"bodies.b.type=plate", "bodies.b.inharmonicity=null"}, PLATE("")},
    {STRING(""), {"name=a=b"}, STRING("") "name: a=b"},
    {STRING("pitch: A4"), {"reference=415"}, STRING("pitch: 415") "reference: 415"},
    {STRING(""), {"pickups.out.gain=-6"}, STRING("") "pickups: {out: {gain: -6}}"},
    {STRING("") "pickups: {a: {}}", {"pickups.b.at=0.5"}, STRING("") "pickups: {a: {}, b: {at: 0.5}}"},
    {STRING("") "pickups: {a: {}, b: {}}", {"pickups.a=null"}, STRING("") "pickups: {b: {}}"},
    {STRING("size: 1, decay: 1"), {"bodies.b.decay=null", "bodies.b.pitch=A2"}, STRING("size: 1, pitch: A2")},
    {"bodies: {a: {type: string}, b: {type: string}}",
     {"exciters.a.hardness=1", "pickups.b.gain=3", "pickups.a.at=0.5"},
     "bodies: {a: {type: string}, b: {type: string}}\n"
     "exciters: {a: {type: mallet, body: a, hardness: 1}, b: {type: mallet, body: b}}\n"
     "pickups: {a: {body: a, at: 0.5}, b: {body: b, gain: 3}}"},
    {STRING(""),
     {"exciters.mallet.hardness=1"},
     STRING("") "exciters: {mallet: {type: mallet, hardness: 1}}"},
    {STRING(""), {"exciters.e.type=pluck"}, STRING("") "exciters: {e: {type: pluck}}"},
    {"", {"bodies.b.type=string"}, STRING("")},
    {STRING("") "controls: {c: {set: {bodies.b.decay: [0.5, 2]}}}",
     {"controls.c.set.bodies.b.decay=[0.1, 10]"},
     STRING("") "controls: {c: {set: {bodies.b.decay: [0.1, 10]}}}"},
    {"bodies: {a: &s {type: string, decay: {A0: 9}}, b: *s, c: {<<: *s}}",
     {"bodies.a.decay.A0=1", "bodies.c.decay=null"},
     "bodies: {a: {type: string, decay: 1}, b: {type: string, decay: 9}, c: {type: string}}"},
};

START_TEST(a_setting_equals_editing_the_file)
{
    expect_same(accepted(EDITS[_i].before, EDITS[_i].settings), accepted(EDITS[_i].after, NULL));
}
END_TEST

static const char *const MISTAKES[][2] = {
    {"bodies.wire.decay", "PATH=VALUE"},
    {"bodies.wire.decay=", "the value is missing"},
    {"bodies..decay=1", "names joined by dots"},
    {"bodies.wire.decay=-1", "out of range"},
    {"bodies.wire.decay=0,5", "decimal comma"},
    {"bodies.wire.decay=[1", "not valid YAML"},
    {"bodies.wire.decya=1", "did you mean decay?"},
    {"bodies.wire.decya=null", "did you mean decay?"},
    {"bodies.wier.decay=1", "did you mean wire?"},
    {"bodies.wier.decay=null", "did you mean wire?"},
    {"pickups.lfet.gain=1", "did you mean left?"},
    {"pickups.lfet.at=[0.5, 0.5]", "pickups.lfet.body: missing"},
    {"links.brige=null", "did you mean bridge?"},
    {"body.wire.decay=1", "did you mean bodies?"},
    {"bodies.board.material.density=400", "is the single value 'spruce'"},
    {"bodies.board.size.2=1", "is a list of 2"},
    {"a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a=1", "nested too deeply"},
};

START_TEST(a_wrong_setting_is_named)
{
    const TwError error = refused(SMALL_PIANO, SETTINGS("gain=0", MISTAKES[_i][0]));
    char start[100];
    (void)snprintf(start, sizeof start, "--set %s: ", MISTAKES[_i][0]);
    expect_message(&error, start, MISTAKES[_i][1]);
}
END_TEST

START_TEST(settings_share_the_limit_on_aliases)
{
    const char *settings[200] = {0};
    for (int i = 0; i + 1 < COUNT(settings); i++)
        settings[i] = "name=[&a [1, 1, 1, 1, 1, 1, 1, 1], &b [*a, *a, *a, *a, *a, *a, *a, *a], "
                      "&c [*b, *b, *b, *b, *b, *b, *b, *b], *c, *c, *c]";
    const TwError error = refused(SMALL_PIANO, settings);
    expect_message(&error, "--set name=", "each use of an alias");
}
END_TEST

START_TEST(what_is_not_text_in_a_setting_is_hidden)
{
    const TwError latin = refused(SMALL_PIANO, SETTINGS("pickups.gr\xFCn.body=wire"));
    expect_message(&latin, "--set pickups.gr?n.body=wire: ", "not text in a known encoding");
    const TwError error = refused(SMALL_PIANO, SETTINGS("pickups.\033[2J\n\xC2\x9B.body=wire"));
    expect_message(&error, "--set pickups.?[2J???.body=wire: ", "control characters");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = plain_suite("preset settings", &tests);
    tcase_add_loop_test(tests, a_setting_equals_editing_the_file, 0, COUNT(EDITS));
    tcase_add_loop_test(tests, a_wrong_setting_is_named, 0, COUNT(MISTAKES));
    tcase_add_test(tests, settings_share_the_limit_on_aliases);
    tcase_add_test(tests, what_is_not_text_in_a_setting_is_hidden);
    return suite;
}
