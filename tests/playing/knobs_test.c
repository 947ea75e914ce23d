// Where knobs take each kind of value, and which are refused.
#include "tests/playing/stage.h"

#include <stdio.h>
#include <string.h>

// Every grid is fixed, so that a preset with a knob has the same ones as a preset without.
static const char workshop[] =
    "mix: 0.5\n"
    "bodies:\n"
    "  wire: {type: string, cells: 30, size: 0.6, pitch: 220, detune: [-2, 2], inharmonicity: 1e-3,\n"
    "         decay: 2, decay_high: 0.2, release: 0.1}\n"
    "  slack: {type: string, cells: 20, wave_speed: 200, thickness: 2 mm, decay: 1}\n"
    "  head: {type: membrane, cells: 9, wave_speed: 100, decay: 1}\n"
    "exciters:\n"
    "  hit: {type: mallet, body: wire, at: 0.3, mass: 4 g, hardness: 0.6}\n"
    "  tap: {type: mallet, body: head, stiffness: 1e8}\n"
    "  pick: {type: pluck, body: slack, at: 0.3, hardness: 0.5, force: 2, rise: 4 ms}\n"
    "  click: {type: impulse, body: slack, at: 0.6}\n"
    "  in: {type: input, body: head, at: [0.4, 0.5]}\n"
    "links: {feed: {type: feed, from: wire, from_at: 0.7, to: head, to_at: [0.6, 0.3]}}\n"
    "pickups:\n"
    "  a: {body: wire, at: 0.8, pan: -0.5}\n"
    "  b: {body: slack, at: 0.8, pan: 0.5}\n"
    "  c: {body: head, pan: 0}\n";

// The knob's ends, and what a preset would say to sound the same as each.
static const struct {
    const char *path, *ends, *low, *high;
} targets[] = {
    {"gain", "-6, 3", "-6", "3"},
    {"mix", "0, 4", "0", "1"},
    {"bodies.wire.pitch", "0.5, 1.25", "110", "275"},
    {"bodies.wire.detune", "-50, 30", "[-52, -48]", "[28, 32]"},
    {"bodies.wire.inharmonicity", "0, 3", "0", "3e-3"},
    {"bodies.wire.decay", "0.25, 4", "0.5", "8"},
    {"bodies.wire.decay_high", "0.25, 4", "0.05", "0.8"},
    {"bodies.wire.release", "0.25, 4", "0.025", "0.4"},
    {"bodies.slack.decay", "0.25, 4", "0.25", "4"},
    {"bodies.slack.wave_speed", "0.75, 1.25", "150", "250"},
    {"bodies.head.wave_speed", "0.5, 2", "50", "200"},
    {"exciters.hit.hardness", "0.5, 2", "0.3", "1"},
    {"exciters.hit.mass", "0.5, 2", "2 g", "8 g"},
    {"exciters.hit.exponent", "0.1, 2", "1", "4.6"},
    {"exciters.hit.speed", "0.5, 2", "2", "8"},
    {"exciters.hit.at", "-0.5, 0.2", "0.02", "0.5"},
    {"exciters.tap.stiffness", "0.1, 10", "1e7", "1e9"},
    {"exciters.pick.hardness", "0, 2", "0", "1"},
    {"exciters.pick.force", "0.5, 2", "1", "4"},
    {"exciters.pick.rise", "0.5, 2", "2 ms", "8 ms"},
    {"exciters.pick.at", "-0.1, 0.3", "0.2", "0.6"},
    {"exciters.click.gain", "-6, 6", "-6", "6"},
    {"exciters.in.gain", "-6, 6", "-6", "6"},
    {"exciters.in.at", "-0.2, 0.3", "[0.2, 0.3]", "[0.7, 0.8]"},
    {"links.feed.gain", "-20, 20", "-20", "20"},
    {"links.feed.from_at", "-0.3, 0.2", "0.4", "0.9"},
    {"links.feed.to_at", "-0.1, 0.2", "[0.5, 0.2]", "[0.8, 0.5]"},
    {"pickups.a.gain", "-6, 6", "-6", "6"},
    {"pickups.a.pan", "-1, 1", "-1", "0.5"},
    {"pickups.a.at", "-0.4, 0.1", "0.4", "0.9"},
};

// The event comes first, and then a note and a click.
static const Sound *work(const char *setting, TwEvent event)
{
    static const float click[RATE / 20] = {[9] = 0.5F};
    return play((Take){workshop,
                       {setting},
                       .seconds = 0.05,
                       .input = click,
                       .config.n_input_channels = 1,
                       EVENTS(event, note_on(0, 60, 100), note_off(AT(0.03), 60))});
}

static const TwEvent nothing = {0};

START_TEST(each_end_sounds_as_the_preset_would_with_that_value)
{
    char knob[128], written[128];
    snprintf(knob, sizeof knob, "controls={k: {cc: 74, set: {%s: [%s]}}}", targets[_i].path,
             targets[_i].ends);
    const Sound *plain = work(NULL, nothing);
    ck_assert(same_bytes(work(knob, control(0, KNOB, 64)), plain));
    ck_assert(same_bytes(work(knob, tw_control_event(0, 0, 0.5F)), plain));
    for (int end = 0; end < 2; end++) {
        snprintf(written, sizeof written, "%s=%s", targets[_i].path,
                 end ? targets[_i].high : targets[_i].low);
        const Sound *expected = work(written, nothing);
        const Sound *turned = work(knob, on_channel(9, control(0, KNOB, 127 * end)));
        ck_assert(same_bytes(turned, work(knob, tw_control_event(0, 0, (float)end))));
        ck_assert_double_gt(misfit(plain, 1, expected, 0, NULL), 20 * ROUNDING);
        const double error = misfit(turned, 1, expected, 0, NULL);
        ck_assert_msg(error < ROUNDING, "%s is off by %g", written, error);
    }
}
END_TEST

static const struct {
    const char *knobs, *written;
} between[] = {
    {"controls={k: {cc: 74, set: {bodies.wire.decay: [0.0625, 2]}}}", "bodies.wire.decay=0.5"},
    {"controls={k: {cc: 74, set: {mix: [0, 2]}}}", "mix=0.25"},
    {"controls={k: {cc: 74, set: {gain: [-12, 2]}}}", "gain=-6"},
    {"controls={k: {cc: 74, set: {gain: [-12, 2]}}, l: {cc: 74, set: {gain: [4, 2]}}}", "gain=-4"},
    {"controls={k: {cc: 74, set: {mix: [0.25, 1]}}, l: {cc: 74, set: {mix: [9, 1]}}}", "mix=0.75"},
    {"controls={k: {cc: 74, set: {exciters.hit.at: [-0.2, 0]}}}", "exciters.hit.at=0.2"},
};

START_TEST(half_way_to_an_end_is_its_root_or_its_half_and_knobs_combine)
{
    const Sound *turned = work(between[_i].knobs, control(0, KNOB, 32));
    ck_assert_double_lt(misfit(turned, 1, work(between[_i].written, nothing), 0, NULL), ROUNDING);
}
END_TEST

START_TEST(a_pickup_between_two_stops_takes_its_share_of_each)
{
    const Sound *turned =
        work("controls={k: {cc: 74, set: {pickups.a.at: [-0.02, 0]}}}", control(0, KNOB, 48));
    ck_assert_double_lt(misfit(turned, 0.75, work(NULL, nothing), 0.25, work("pickups.a.at=0.78", nothing)),
                        ROUNDING);
}
END_TEST

START_TEST(events_for_knobs_that_are_not_there_do_nothing)
{
    static const char knob[] = "controls={k: {set: {gain: [-6, 6]}}}";
    const TwEvent events[] = {tw_control_event(0, 1, 1), tw_control_event(0, -1, 1),
                              tw_control_event(0, 16, 1), tw_control_event(0, 0, NAN), control(0, KNOB, 0)};
    const Sound *plain = work(NULL, nothing);
    for (int i = 0; i < COUNT(events); i++)
        ck_assert(same_bytes(work(knob, events[i]), plain));
    ck_assert(same_bytes(work(knob, tw_control_event(0, 0, 7)), work(knob, tw_control_event(0, 0, 1))));
}
END_TEST

START_TEST(an_instrument_names_its_knobs)
{
    TwInstrument *instrument = rig_instrument(&(Take){
        tones, .settings = {"controls={loud: {cc: 20, set: {gain: [-6, 6]}}, wet: {set: {mix: [0, 1]}}}"}});
    ck_assert_str_eq(tw_instrument_control(instrument, 0).name, "loud");
    ck_assert_int_eq(tw_instrument_control(instrument, 0).cc, 20);
    ck_assert_int_eq(tw_instrument_control(instrument, 1).cc, -1);
    ck_assert_ptr_null(tw_instrument_control(instrument, 2).name);
    ck_assert_ptr_null(tw_instrument_control(instrument, -1).name);
    tw_instrument_free(instrument);
}
END_TEST

#define MOVES(target) "\ncontrols: {k: {set: {" target "}}}"

static const struct {
    const char *text, *message;
} refusals[] = {
    {"bodies: {b: {type: string, pitch: 220, cells: 50}}" MOVES("bodies.b.pitch: [1, 3]"),
     "test:2:22: controls.k.set.bodies.b.pitch: the controls of \"b\" would make it unstable"},
    {"bodies: {b: {type: string, pitch: key, cells: 9}}" MOVES("bodies.b.pitch: [1, 2]"), "Hz from "},
    {"bodies: {b: {type: string, pitch: 220}}" MOVES("bodies.b.pitch: [1, 200]"), "or raise the rate"},
    {"bodies: {b: {type: membrane, pitch: 99, cells: 120}}" MOVES(
         "bodies.b.pitch: [1, 1.6]}}, l: {set: {bodies.b.detune: [900, 0]"),
     "fewer `cells`"},
    {"bodies: {a: {type: string}, b: {type: plate}}\nlinks: {f: {type: feed, from: a, to: b}}" MOVES(
         "links.f.from_at: [-0.1, 0]"),
     "test:3:22: controls.k.set.links.f.from_at: a control cannot move this"},
    {"bodies: {b: {type: string}}\nexciters: {a: {type: mallet, at: 0.2}, b: {type: mallet, at: 0.4}}" MOVES(
         "exciters.a.at: [0, 0.3]"),
     "somewhere along a control"},
};

START_TEST(a_range_that_cannot_be_played_is_refused)
{
    TwPreset *preset = NULL;
    TwInstrument *instrument = NULL;
    TwError error = {""};
    const char *text = refusals[_i].text, *without = "controls=null";
    ck_assert_int_eq(tw_preset_parse(text, strlen(text), "test", NULL, 0, &preset, &error), TW_OK);
    ck_assert_int_eq(tw_instrument_new(preset, RATE, &instrument, &error), TW_BAD_PRESET);
    ck_assert_msg(strstr(error.message, refusals[_i].message), "%s", error.message);
    tw_preset_free(preset);
    tw_instrument_free(rig_instrument(&(Take){text, .settings = {without}}));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = stage_suite("knobs", &tests);
    tcase_add_loop_test(tests, each_end_sounds_as_the_preset_would_with_that_value, 0, COUNT(targets));
    tcase_add_loop_test(tests, half_way_to_an_end_is_its_root_or_its_half_and_knobs_combine, 0,
                        COUNT(between));
    tcase_add_test(tests, a_pickup_between_two_stops_takes_its_share_of_each);
    tcase_add_test(tests, events_for_knobs_that_are_not_there_do_nothing);
    tcase_add_test(tests, an_instrument_names_its_knobs);
    tcase_add_loop_test(tests, a_range_that_cannot_be_played_is_refused, 0, COUNT(refusals));
    return suite;
}
