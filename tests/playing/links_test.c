// Feeds and springs between copies and shared bodies, with and without courses. Each body is one mass, so
// theory gives the levels and pitches exactly.
#include "tests/playing/stage.h"

#include <stdio.h>

#define MASS_KG (7850 * M_PI * 0.0005 * 0.0005 * 0.3)  // Half of 0.6 m of 1 mm steel.
#define STIFFNESS 200.0

enum {
    N_LAYOUTS = 16
};

typedef struct Layout {
    bool copies[2];
    int n_course[2];
    char preset[1024];
} Layout;

static Layout layout_of(int index, const char *link, int to_hz)
{
    Layout layout = {{index & 1, index & 2}, {index & 4 ? 2 : 1, index & 8 ? 3 : 1}, ""};
    (void)snprintf(layout.preset, sizeof layout.preset,
                   "voices: 2\n"
                   "bodies:\n"
                   "  a: {" ONE_CELL ", pitch: 200, per_note: %s, detune: %s}\n"
                   "  b: {" ONE_CELL ", pitch: %d, per_note: %s, detune: %s}\n"
                   "exciters: {hit: {type: impulse, body: a, at: 0.5}}\n"
                   "links: {link: {%s, from: a, from_at: 0.5, to: b, to_at: 0.5}}\n"
                   "pickups: {b: {body: b, at: 0.5}, a: {body: a, at: 0.5}}",
                   layout.copies[0] ? "true" : "false", index & 4 ? "[0, 0]" : "0", to_hz,
                   layout.copies[1] ? "true" : "false", index & 8 ? "[0, 0, 0]" : "0", link);
    return layout;
}

// A force F at w gives a mass tuned to w0 the velocity F w / (m (w0^2 - w^2)).
START_TEST(a_feed_drives_each_string_with_the_sum_of_its_sources)
{
    const Layout layout = layout_of(_i, "type: feed, gain: -20", 500);
    const Sound *sound =
        play((Take){layout.preset, .seconds = 0.3, EVENTS(note_on(0, 57, 100), note_on(0, 60, 100))});
    const int n_listeners = layout.n_course[1] * (layout.copies[1] && !layout.copies[0] ? 2 : 1);
    const double source = measure_amplitude(clip_channel(sound, 1, 0.1, 0.3), 200);
    const double response = 200 / (2 * M_PI * MASS_KG * (500 * 500 - 200 * 200));
    ASSERT_NEAR(amplitude(sound, 200, 0.1, 0.3), 0.1 * source * response * n_listeners, 0.01);
    ck_assert_double_lt(measure_amplitude(clip_channel(sound, 1, 0.1, 0.3), 500), 1e-4 * source);  // One way.
}
END_TEST

// Equal masses move together at their own pitch, or against each other with every spring between them
// stretched: w^2 = w0^2 + (n_a + n_b) K / m. The mass that steadies the springs flattens both by up to 2
// cents.
START_TEST(a_spring_joins_each_string_to_each_of_its_partners)
{
    const Layout layout = layout_of(_i, "type: spring, stiffness: 200", 200);
    const bool reversed = _i >= N_LAYOUTS;
    const Sound *sound = play((Take){layout.preset,
                                     {reversed ? "links.link.from=b" : NULL, "links.link.to=a"},
                                     .seconds = 1,
                                     EVENTS(note_on(0, 57, 100), note_on(0, 60, 100))});
    int n_masses = 0;
    for (int end = 0; end < 2; end++)
        n_masses += layout.n_course[end] * (layout.copies[end] && !layout.copies[!end] ? 2 : 1);
    const double modes_hz[] = {200, sqrt(200 * 200 + n_masses * STIFFNESS / (4 * M_PI * M_PI * MASS_KG))};
    for (int i = 0; i < 2 * COUNT(modes_hz); i++) {
        const double hz = measure_frequency(clip_channel(sound, i / 2, 0, 1), modes_hz[i % 2], 50);
        ck_assert_double_eq_tol(cents_between(hz, modes_hz[i % 2]), -1, 1.5);
    }
}
END_TEST

START_TEST(a_feed_between_copies_stays_within_its_note)
{
    Take take = {tones_on_a_board,
                 {"bodies.board.per_note=true", "pickups.out.pan={57: -1, 58: 1}"},
                 .seconds = 0.3,
                 EVENTS(note_on(0, 57, 100), note_on(0, 64, 100))};
    const Sound *sound = play(take);
    ck_assert_double_lt(amplitude(sound, key_hz(64), 0.1, 0.3),
                        1e-4 * amplitude(sound, key_hz(57), 0.1, 0.3));
}
END_TEST

START_TEST(notes_that_come_and_go_on_a_spring_add_no_energy)
{
    TwEvent events[40] = {note_on(0, 57, 127)};
    for (int i = 1; i < COUNT(events); i++)
        events[i] = note_on(AT(0.1) + 700 * (uint32_t)i, 58 + i % 5, 1);
    const Sound *sound =
        play((Take){tones_on_a_board,
                    {"voices=2", "links.bridge.type=spring",
                     _i ? "links.bridge.stiffness=1e7" : "links.bridge.stiffness=1e4",
                     "exciters.hit={type: impulse, body: wire, at: 0.5, gain: {57: 0, 58: -200}}"},
                    .seconds = 0.8,
                    .events = events,
                    .n_events = COUNT(events)});
    ck_assert_double_le(peak(sound, 0.1, 0.8), 1.5 * peak(sound, 0, 0.1));
    ck_assert_double_lt(peak(sound, 0.7, 0.8), peak(sound, 0, 0.1));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = stage_suite("links", &tests);
    tcase_add_loop_test(tests, a_feed_drives_each_string_with_the_sum_of_its_sources, 0, N_LAYOUTS);
    tcase_add_loop_test(tests, a_spring_joins_each_string_to_each_of_its_partners, 0, 2 * N_LAYOUTS);
    tcase_add_test(tests, a_feed_between_copies_stays_within_its_note);
    tcase_add_loop_test(tests, notes_that_come_and_go_on_a_spring_add_no_energy, 0, 2);
    return suite;
}
