// Stealing and sleep.
#include "tests/playing/stage.h"

// Key 57 alone is on the left, so that its end can be heard without the next note's attack.
#define APART "pickups.out.pan={57: -1, 58: 1}"

START_TEST(a_stolen_voice_fades_without_a_click)
{
    const TwEvent thief = note_on(AT(0.1) + 55 * (uint32_t)_i, 64, 100);
    const Sound *sound =
        play((Take){tones, {"voices=1", APART}, .seconds = 0.2, EVENTS(note_on(0, 57, 100), thief)});
    const Sound *alone = play((Take){tones, {"voices=1", APART}, .seconds = 0.2, EVENTS(thief)});
    ck_assert_double_lt(roughening(sound, 0.1), 1.5);
    ck_assert_double_eq(peak(sound, 0.115, 0.2), 0);
    ck_assert_uint_eq(sound->counters.voices_stolen, 1);
    ck_assert_int_eq(sound->counters.sounding_voices, 1);
    // The new note does not wait for the fade.
    ASSERT_NEAR(measure_rms(clip_channel(sound, 1, 0.1, 0.11)),
                measure_rms(clip_channel(alone, 1, 0.1, 0.11)), ROUNDING);
}
END_TEST

START_TEST(a_released_note_is_stolen_first_and_then_the_faintest)
{
    const int keys[] = {57, 64, 71}, victim = _i;
    const Sound *sound =
        play((Take){tones,
                    {"voices=2"},
                    .seconds = 0.3,
                    EVENTS(control(0, SUSTAIN, 127), note_on(0, keys[0], 100), note_on(999, keys[1], 100),
                           note_off(2000, victim ? keys[1] : 0), note_on(3000, keys[2], 100))});
    for (int i = 0; i < COUNT(keys); i++)
        ck_assert((amplitude(sound, key_hz(keys[i]), 0.1, 0.3) < 1e-3 * peak(sound, 0.1, 0.3)) ==
                  (i == victim));
}
END_TEST

START_TEST(a_flood_of_notes_leaves_the_last_ones_sounding)
{
    TwEvent events[60];
    for (int i = 0; i < COUNT(events); i++)
        events[i] = note_on((uint32_t)i, 30 + i, 100);
    const Sound *sound =
        play((Take){tones, {"voices=1"}, .seconds = 0.2, .events = events, .n_events = COUNT(events)});
    const Sound *last = play((Take){tones, {"voices=1"}, .seconds = 0.2, EVENTS(events[COUNT(events) - 1])});
    ck_assert_uint_eq(sound->counters.voices_stolen, COUNT(events) - 1);
    ck_assert_mem_eq(sound->samples + AT(0.1), last->samples + AT(0.1), AT(0.1) * sizeof(float));
}
END_TEST

START_TEST(an_idle_engine_computes_nothing)
{
    const Sound *sound =
        play((Take){tones_on_a_board, .seconds = 0.1, EVENTS(control(0, SUSTAIN, 127), wheel(5, 99))});
    ck_assert_uint_eq(sound->counters.cell_updates, 0);
    ck_assert_uint_eq(sound->counters.frames, AT(0.1));
    ck_assert(sound->counters.silent);
    ck_assert_uint_eq(sound->counters.silent_since, 0);
}
END_TEST

START_TEST(a_voice_costs_its_cells_until_it_has_fallen_100_db)
{
    Take take = {tones,
                 {"bodies.wire.detune=[-1, 0, 1]"},
                 .seconds = 0.4,
                 EVENTS(note_on(0, 57, 100), note_off(AT(0.1), 57))};
    ck_assert(!play(take)->counters.silent);
    take.seconds = 1;
    const TwCounters counters = play(take)->counters;
    ck_assert(counters.silent);
    ck_assert_int_eq(counters.sounding_voices, 0);
    ck_assert_double_eq_tol((double)counters.silent_since / RATE, 0.1 + 0.2 * 100 / 60 + 0.01, 0.005);
    ck_assert_uint_eq(counters.cell_updates, 3 * counters.silent_since);
}
END_TEST

#define SHORT "bodies.wire.decay=0.1"
#define SPRING(stiffness)                                                                                    \
    "links.bridge={type: spring, from: wire, from_at: 0.5, to: board, to_at: 0.5, stiffness: " #stiffness "}"
#define SURFACE(rest) "bodies: {head: {" rest ", decay: 0.2, decay_high: 0.05}}"

static const Take dying[] = {
    {.preset = strings, .settings = {"bodies.wire.decay=0.3"}},
    {.preset = strings, .settings = {"bodies.wire.decay=0.3", "bodies.wire.decay_high=5"}},
    {.preset = strings, .settings = {SHORT, "exciters.hit={type: pluck, rise: 0.5}"}},
    {.preset = strings, .settings = {"bodies.wire.decay=0.004"}},
    {.preset = tones_on_a_board, .settings = {SHORT, "bodies.board.decay=0.5"}},
    {.preset = tones_on_a_board,
     .settings = {"bodies.wire.decay=0.4", "bodies.board.decay=0.4", "bodies.board.pitch=220"}},
    {.preset = tones_on_a_board, .settings = {SHORT, "bodies.board.decay=0.5", "bodies.board.per_note=true"}},
    {.preset = tones_on_a_board, .settings = {"bodies.wire.decay=0.5", "bodies.board.decay=0.01"}},
    {.preset = tones_on_a_board,
     .settings = {SHORT, "bodies.board.decay=0.5", SPRING(1e4), "pickups.out.body=wire"}},
    {.preset = tones_on_a_board,
     .settings = {"bodies.wire.decay=0.5", "bodies.board.decay=0.1", SPRING(1e4)}},
    {.preset = tones_on_a_board, .settings = {SHORT, "bodies.board.decay=0.1", SPRING(1e7)}},
    {.preset = SURFACE("type: membrane, shape: circle, pitch: 400, cells: 15")},
    {.preset = SURFACE("type: plate, edges: clamped, pitch: 200, cells: 9")},
};

// The last 50 ms include a note's fade. 80 dB below the peak is 20 dB short of what is aimed for.
START_TEST(nothing_audible_is_left_when_it_sleeps)
{
    const TwEvent note = note_on(0, 57, 127);
    Take take = dying[_i];
    take.seconds = 1.5;
    take.events = &note;
    take.n_events = 1;
    const Sound *sound = play(take);
    ck_assert(sound->counters.silent);
    const double end_s = (double)sound->counters.silent_since / RATE;
    ck_assert_double_lt(decibels(peak(sound, end_s - 0.015, end_s) / peak(sound, 0, end_s)), -80);
    ck_assert_double_eq(peak(sound, end_s, 1.5), 0);
}
END_TEST

START_TEST(a_lossless_body_never_sleeps)
{
    const Sound *sound = play(
        (Take){tones, {"bodies.wire.decay=none"}, .rate = 8000, .seconds = 30, EVENTS(note_on(0, 57, 100))});
    ck_assert(!sound->counters.silent);
    ASSERT_NEAR(peak(sound, 29, 30), peak(sound, 1, 2), 0.01);
}
END_TEST

static const float *click_at(uint32_t frame)
{
    static float input[RATE];
    input[frame] = 1;
    return input;
}

START_TEST(input_wakes_a_shared_body_on_its_frame_each_time)
{
    click_at(101);
    const Sound *sound = play((Take){tones_on_a_board,
                                     {"bodies.wire={" ONE_CELL ", pitch: 220, decay: 0.1}",
                                      "bodies.board.decay=0.1", "exciters.hit.type=input"},
                                     .seconds = 1,
                                     .input = click_at(AT(0.5) + 7),
                                     .config.n_input_channels = 1});
    ck_assert(sound->samples[100] == 0 && sound->samples[101] != 0);
    ck_assert_double_eq(peak(sound, 0.4, 0.5), 0);
    ck_assert_mem_eq(sound->samples + 101, sound->samples + AT(0.5) + 7, AT(0.1) * sizeof(float));
    ck_assert(sound->counters.silent);
}
END_TEST

// Directly, and through a shared body.
static const Take resonators[] = {
    {.preset = tones, .settings = {SHORT, "exciters.hit.type=input"}},
    {.preset = tones_on_a_board,
     .settings =
         {SHORT, "bodies.wire.pitch=220", "bodies.board={" ONE_CELL ", pitch: key, decay: 0.1}",
          "exciters={hit: {type: input, body: wire, at: 0.5}, key: {type: impulse, body: board, at: 0.5}}"}},
};

START_TEST(a_held_resonator_waits_for_the_input)
{
    const TwEvent events[] = {note_on(0, 57, 100), note_off(AT(0.6), 57)};
    Take take = resonators[_i];
    take.seconds = 1;
    take.events = events;
    take.n_events = COUNT(events);
    take.input = click_at(AT(0.5));
    take.config.n_input_channels = 1;
    const Sound *sound = play(take);
    ck_assert_double_gt(peak(sound, 0.5, 0.6), 1e-3);
    ck_assert(sound->counters.silent);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = stage_suite("voices", &tests);
    tcase_add_loop_test(tests, a_stolen_voice_fades_without_a_click, 0, 4);
    tcase_add_loop_test(tests, a_released_note_is_stolen_first_and_then_the_faintest, 0, 2);
    tcase_add_test(tests, a_flood_of_notes_leaves_the_last_ones_sounding);
    tcase_add_test(tests, an_idle_engine_computes_nothing);
    tcase_add_test(tests, a_voice_costs_its_cells_until_it_has_fallen_100_db);
    tcase_add_loop_test(tests, nothing_audible_is_left_when_it_sleeps, 0, COUNT(dying));
    tcase_add_test(tests, a_lossless_body_never_sleeps);
    tcase_add_test(tests, input_wakes_a_shared_body_on_its_frame_each_time);
    tcase_add_loop_test(tests, a_held_resonator_waits_for_the_input, 0, COUNT(resonators));
    return suite;
}
