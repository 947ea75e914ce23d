// Volume, expression, all-sound-off and chokes, on every way that sound can take to a pickup.
#include "tests/playing/stage.h"

#define BODY(name, rest) "bodies." #name "={" ONE_CELL ", " rest "}"
#define LINK(type, from, to)                                                                                 \
    "links." #from #to "={type: " #type ", from: " #from ", from_at: 0.5, to: " #to ", to_at: 0.5}"
#define KNOCK(type, body) "exciters.knock={type: " #type ", body: " #body ", at: 0.5}"

static const Take routes[] = {
    {.preset = tones},
    {.preset = tones_on_a_board},
    {.preset = tones, .settings = {"bodies.wire.per_note=false"}},
    {.preset = tones_on_a_board, .settings = {"bodies.wire.per_note=false"}},
    {.preset = tones_on_a_board, .settings = {"bodies.board.per_note=true"}},
    {.preset = tones_on_a_board, .settings = {"links.bridge.type=spring"}},
    {.preset = tones_on_a_board, .settings = {KNOCK(mallet, board)}},
    {.preset = tones_on_a_board, .settings = {KNOCK(pluck, board)}},
    {.preset = tones_on_a_board,
     .settings = {BODY(drum, "pitch: 300"), KNOCK(mallet, drum), LINK(feed, drum, board)}},
    {.preset = tones_on_a_board,
     .settings = {BODY(echo, "pitch: key"), LINK(feed, board, echo), "pickups.out.body=echo"}},
    {.preset = tones_on_a_board,
     .settings = {"links.bridge.to=echo", BODY(echo, "pitch: key"), LINK(spring, echo, board)}},
};

static const Sound *play_route(int route, Take take)
{
    Take whole = routes[route];
    whole.seconds = take.seconds;
    whole.events = take.events;
    whole.n_events = take.n_events;
    return play(whole);
}

START_TEST(volume_and_expression_apply_once_as_squares)
{
    const TwEvent note = note_on(0, 57, 100);
    const Sound *plain =
        play_route(_i, (Take){.seconds = 0.1, EVENTS(on_channel(1, control(0, VOLUME, 3)), note)});
    const Sound *quiet = play_route(
        _i, (Take){.seconds = 0.1, EVENTS(control(0, VOLUME, 50), control(0, EXPRESSION, 90), note)});
    const Sound *mute = play_route(_i, (Take){.seconds = 0.1, EVENTS(control(0, VOLUME, 0), note)});
    ck_assert_double_lt(misfit(quiet, pow(0.5 * 90 / 127, 2), plain, 0, NULL), ROUNDING);
    ck_assert_double_eq(peak(mute, 0, 0.1), 0);
}
END_TEST

START_TEST(a_change_of_volume_glides)
{
    const int number = _i ? VOLUME : EXPRESSION;
    const TwEvent note = note_on(0, 57, 100);
    const Sound *plain = play((Take){tones, .seconds = 0.2, EVENTS(note)});
    const Sound *sound =
        play((Take){tones, .seconds = 0.2,
                    EVENTS(note, control(AT(0.1), number, 0), control(AT(0.1) + 200, number, 50))});
    // Turning round in mid-glide bends the envelope, but it does not step.
    ck_assert_double_lt(roughening(sound, 0.1), 5);
    ASSERT_NEAR(peak(sound, 0.115, 0.2) / peak(plain, 0.115, 0.2), pow(50.0 / (_i ? 100 : 127), 2), ROUNDING);
}
END_TEST

START_TEST(channels_keep_their_own_volumes_on_one_board)
{
    const TwEvent low = note_on(0, 57, 100), high = on_channel(1, note_on(500, 64, 100));
    const Sound *both = play(
        (Take){tones_on_a_board, .seconds = 0.2, EVENTS(on_channel(1, control(0, VOLUME, 50)), low, high)});
    ck_assert_double_lt(misfit(both, 1, play((Take){tones_on_a_board, .seconds = 0.2, EVENTS(low)}), 0.25,
                               play((Take){tones_on_a_board, .seconds = 0.2, EVENTS(high)})),
                        ROUNDING);
}
END_TEST

START_TEST(all_sound_off_fades_everything_despite_the_pedal)
{
    const Sound *sound = play_route(_i, (Take){.seconds = 0.2,
                                               EVENTS(control(0, SUSTAIN, 127), note_on(0, 57, 100),
                                                      control(AT(0.1), ALL_SOUND_OFF, 0))});
    ck_assert_double_lt(roughening(sound, 0.1), 1.5);
    ck_assert_double_eq(peak(sound, 0.11, 0.2), 0);
    ck_assert(sound->counters.silent);
    ck_assert_uint_le(sound->counters.silent_since, AT(0.1) + FADE + 64);
}
END_TEST

START_TEST(all_sound_off_on_an_idle_channel_changes_nothing)
{
    const TwEvent note = note_on(0, 57, 100);
    ck_assert(same_bytes(
        play_route(_i, (Take){.seconds = 0.1, EVENTS(note)}),
        play_route(_i, (Take){.seconds = 0.1, EVENTS(note, on_channel(1, control(999, ALL_SOUND_OFF, 0)))})));
}
END_TEST

START_TEST(all_sound_off_spares_the_tail_of_another_channel)
{
    const Sound *sound = play((Take){
        tones_on_a_board,
        {"bodies.wire.release=0.01"},
        .seconds = 0.3,
        EVENTS(note_on(0, 57, 100), note_off(999, 57), on_channel(1, control(AT(0.2), ALL_SOUND_OFF, 0)))});
    ck_assert_int_eq(sound->counters.sounding_voices, 0);
    ASSERT_NEAR(measure_t60(clip_of(sound, 0.1, 0.3), 500), 2, 0.03);
}
END_TEST

// By feed and by a spring too weak to change the modes, with either note first, and by channel or by key.
START_TEST(a_board_rings_until_both_its_notes_are_silenced)
{
    const int first = _i % 2, by_key = _i / 4, keys[] = {57, 64};
    TwEvent stops[2];
    for (int c = 0; c < 2; c++) {
        const uint32_t frame = c == first ? AT(0.2) : AT(0.45);
        stops[c] =
            by_key ? tw_note_choke_event(frame, 0, keys[c]) : on_channel(c, control(frame, ALL_SOUND_OFF, 0));
    }
    const Sound *sound =
        play((Take){tones_on_a_board,
                    {_i / 2 % 2 ? "links.bridge.type=spring" : NULL, "links.bridge.stiffness=20"},
                    .seconds = 0.5,
                    EVENTS(note_on(0, keys[0], 100), on_channel(!by_key, note_on(0, keys[1], 100)),
                           stops[first], stops[!first])});
    for (int c = 0; c < 2; c++) {
        const double hz = measure_frequency(clip_of(sound, 0.05, 0.2), key_hz(keys[c]), 200);
        const double left = amplitude(sound, hz, 0.25, 0.4) / amplitude(sound, hz, 0.05, 0.2);
        ck_assert_double_eq_tol(left, c == first ? 0 : pow(10, -3 * 0.2 / 4), 0.02);
    }
    ck_assert_double_eq(peak(sound, 0.46, 0.5), 0);
}
END_TEST

START_TEST(a_note_after_all_sound_off_starts_from_rest)
{
    const TwEvent late = note_on(AT(0.06), 57, 100);
    const Sound *fresh = play_route(_i, (Take){.seconds = 0.2, EVENTS(late)});
    const Sound *again = play_route(
        _i, (Take){.seconds = 0.2, EVENTS(note_on(0, 57, 127), control(AT(0.04), ALL_SOUND_OFF, 0), late)});
    ck_assert_mem_eq(again->samples + late.frame, fresh->samples + late.frame, AT(0.1) * sizeof(float));
}
END_TEST

START_TEST(a_choke_of_the_only_note_is_all_sound_off)
{
    const TwEvent pedal = control(0, SUSTAIN, 127), down = note_on(0, 57, 100), up = note_off(999, 57);
    const Sound *sound =
        play_route(_i, (Take){.seconds = 0.2, EVENTS(pedal, down, up, tw_note_choke_event(AT(0.1), 0, 57))});
    ck_assert_double_gt(peak(sound, 0.09, 0.1), 0);
    ck_assert_double_lt(roughening(sound, 0.1), 1.5);
    ck_assert_double_eq(peak(sound, 0.11, 0.2), 0);
}
END_TEST

START_TEST(a_choke_of_another_key_or_channel_changes_nothing)
{
    const TwEvent note = note_on(0, 57, 100);
    const Take choked = {.seconds = 0.1,
                         EVENTS(note, tw_note_choke_event(999, 0, 58), tw_note_choke_event(999, 1, 57))};
    ck_assert(same_bytes(play_route(_i, (Take){.seconds = 0.1, EVENTS(note)}), play_route(_i, choked)));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = stage_suite("volume", &tests);
    tcase_add_loop_test(tests, volume_and_expression_apply_once_as_squares, 0, COUNT(routes));
    tcase_add_loop_test(tests, a_change_of_volume_glides, 0, 2);
    tcase_add_test(tests, channels_keep_their_own_volumes_on_one_board);
    tcase_add_loop_test(tests, all_sound_off_fades_everything_despite_the_pedal, 0, COUNT(routes));
    tcase_add_loop_test(tests, all_sound_off_on_an_idle_channel_changes_nothing, 0, COUNT(routes));
    tcase_add_test(tests, all_sound_off_spares_the_tail_of_another_channel);
    tcase_add_loop_test(tests, a_board_rings_until_both_its_notes_are_silenced, 0, 8);
    tcase_add_loop_test(tests, a_note_after_all_sound_off_starts_from_rest, 0, COUNT(routes));
    tcase_add_loop_test(tests, a_choke_of_the_only_note_is_all_sound_off, 0, COUNT(routes));
    tcase_add_loop_test(tests, a_choke_of_another_key_or_channel_changes_nothing, 0, COUNT(routes));
    return suite;
}
