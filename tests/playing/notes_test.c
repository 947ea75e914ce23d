// What a note does.
#include "tests/playing/stage.h"

#define IMPULSE "exciters.hit={type: impulse, body: wire, at: 0.5}"
#define ONE_COPY "bodies.wire.per_note=false"

static const char *const exciters[] = {IMPULSE, "exciters.hit.type=mallet", "exciters.hit.type=pluck"};

START_TEST(a_later_note_is_the_same_sound_later_to_the_frame)
{
    Take take = {strings, {exciters[_i]}, .seconds = 0.1, EVENTS(note_on(0, 57, 100))};
    const Sound *first = play(take);
    ck_assert(peak(first, 0, 0.1) > 1e-3);
    const uint32_t delays[] = {1, 63, 64, 511, 512, 777};
    for (int i = 0; i < COUNT(delays); i++) {
        const TwEvent late = note_on(delays[i], 57, 100);
        take.events = &late;
        const Sound *later = play(take);
        size_t n_wrong = 0;
        for (size_t frame = 0; frame < later->n_frames; frame++)
            n_wrong += later->samples[frame] != (frame < delays[i] ? 0 : first->samples[frame - delays[i]]);
        ck_assert_uint_eq(n_wrong, 0);
    }
}
END_TEST

START_TEST(a_note_and_its_release_act_on_their_own_frames)
{
    const Sound *held = play((Take){tones, {IMPULSE}, .seconds = 0.05, EVENTS(note_on(101, 57, 100))});
    const Sound *released =
        play((Take){tones, {IMPULSE}, .seconds = 0.05, EVENTS(note_on(101, 57, 100), note_off(999, 57))});
    ck_assert(held->samples[100] == 0 && held->samples[101] != 0);
    ck_assert(held->samples[998] == released->samples[998] && held->samples[999] != released->samples[999]);
}
END_TEST

START_TEST(each_key_and_channel_has_its_own_copy)
{
    const TwEvent first = note_on(0, 57, 100);
    const TwEvent seconds[] = {note_on(1000, 64, 80), on_channel(1, note_on(1000, 57, 80))};
    const Sound *alone = play((Take){strings, .seconds = 0.2, EVENTS(first)});
    for (int i = 0; i < COUNT(seconds); i++) {
        const Sound *both = play((Take){strings, .seconds = 0.2, EVENTS(first, seconds[i])});
        ck_assert_int_eq(both->counters.sounding_voices, 2);
        ck_assert_double_lt(
            misfit(both, 1, alone, 1, play((Take){strings, .seconds = 0.2, EVENTS(seconds[i])})), ROUNDING);
    }
}
END_TEST

// Half a period later, so that the second impulse meets the first's motion and all but stops it.
START_TEST(a_key_struck_again_strikes_the_same_copy)
{
    const Sound *once = play((Take){tones, {IMPULSE}, .seconds = 0.2, EVENTS(note_on(0, 57, 100))});
    const Sound *twice = play((Take){tones,
                                     {IMPULSE},
                                     .seconds = 0.2,
                                     EVENTS(note_on(0, 57, 100), note_off(100, 57), note_on(109, 57, 100))});
    ck_assert_int_eq(twice->counters.sounding_voices, 1);
    ck_assert_uint_eq(twice->counters.cell_updates, once->counters.cell_updates);
    ck_assert_double_lt(peak(twice, 0.1, 0.2), 0.03 * peak(once, 0.1, 0.2));
}
END_TEST

START_TEST(one_copy_takes_the_pitch_and_decay_of_each_note)
{
    const Sound *sound =
        play((Take){strings,
                    {ONE_COPY, "bodies.wire.decay={A3: 4, E4: 1}"},
                    .seconds = 1,
                    EVENTS(note_on(0, 57, 100), note_on(AT(0.5), 64, 100), note_off(AT(0.55), 57))});
    ck_assert_double_eq_tol(cents_from(sound, 57, 0.1, 0.5), 0, 1);
    ASSERT_NEAR(t60(sound, 57, 0.1, 0.5), 4, 0.03);
    ck_assert_double_eq_tol(cents_from(sound, 64, 0.6, 1), 0, 1);
    ASSERT_NEAR(t60(sound, 64, 0.6, 1), 1, 0.03);  // The first key's release does not damp it.
    ck_assert_double_lt(amplitude(sound, 220, 0.6, 1), 1e-3 * amplitude(sound, key_hz(64), 0.6, 1));
    ck_assert_int_eq(sound->counters.sounding_voices, 0);
}
END_TEST

// The exciter is all but silent after the first note, so that only the leaps could add energy.
START_TEST(leaps_in_pitch_add_no_energy)
{
    TwEvent events[200] = {note_on(0, 60, 127)};
    for (int i = 1; i < COUNT(events); i++)
        events[i] = note_on(AT(0.1) + 37 * (uint32_t)i, i % 2 ? 84 : 36, 1);
    const Sound *sound =
        play((Take){tones,
                    {ONE_COPY, "exciters.hit={type: impulse, at: 0.5, gain: {C2: -200, C4: 0, C6: -200}}"},
                    .seconds = 0.4,
                    .events = events,
                    .n_events = COUNT(events)});
    ck_assert_double_le(peak(sound, 0.1, 0.4), peak(sound, 0, 0.1));
}
END_TEST

START_TEST(a_faster_key_is_louder)
{
    const int velocities[] = {1, 32, 64, 96, 127};
    double before = 0;
    for (int i = 0; i < COUNT(velocities); i++) {
        const Sound *sound =
            play((Take){strings, {exciters[_i]}, .seconds = 0.2, EVENTS(note_on(0, 57, velocities[i]))});
        const double level = measure_rms(clip_of(sound, 0.1, 0.2));
        if (_i == 0 && i > 0)
            ck_assert_double_eq(level, before);  // An impulse ignores velocity.
        else
            ck_assert_double_gt(level, 1.3 * before);
        before = level;
    }
}
END_TEST

START_TEST(a_pluck_follows_velocity_to_the_power_of_one_and_a_half)
{
    const Sound *hard = play((Take){tones, {exciters[2]}, .seconds = 0.1, EVENTS(note_on(0, 57, 120))});
    const Sound *soft = play((Take){tones, {exciters[2]}, .seconds = 0.1, EVENTS(note_on(0, 57, 30))});
    ck_assert_double_lt(misfit(hard, 8, soft, 0, NULL), ROUNDING);
}
END_TEST

START_TEST(a_note_on_without_velocity_is_a_note_off)
{
    const Sound *off = play((Take){tones, .seconds = 0.1, EVENTS(note_on(0, 57, 100), note_off(999, 57))});
    const Sound *on = play((Take){tones, .seconds = 0.1, EVENTS(note_on(0, 57, 100), note_on(999, 57, 0))});
    ck_assert(same_bytes(on, off));
    ck_assert_uint_eq(on->counters.notes, 1);
}
END_TEST

START_TEST(other_and_malformed_messages_change_nothing)
{
    const Sound *plain = play((Take){tones, .seconds = 0.1, EVENTS(note_on(0, 57, 100))});
    const Sound *noisy =
        play((Take){tones, .seconds = 0.1,
                    EVENTS(note_on(0, 57, 100), {1, 0xa0, 57, 9}, {2, 0xc0, 5, 0}, {3, 0xd0, 9, 0},
                           {4, 0xff, 57, 0}, {5, 0x10, 60, 9}, note_on(6, 200, 100), note_on(7, 60, 200),
                           note_off(8, 58), on_channel(1, note_off(9, 57)), control(10, 122, 0))});
    ck_assert(same_bytes(plain, noisy));
}
END_TEST

// Two equal strings cancel after half a beat and agree again after a whole one.
START_TEST(a_course_beats_at_its_detuning)
{
    const Sound *sound = play((Take){tones,
                                     {"bodies.wire.detune=[-4, 4]", "bodies.wire.decay=none", IMPULSE},
                                     .seconds = 1,
                                     EVENTS(note_on(0, 69, 100))});
    const double beat_s = 1 / (key_hz(69.04) - key_hz(68.96)), top = peak(sound, 0, 0.02);
    for (int i = 1; i <= 3; i++)  // 2 ms from a null, the envelope is at 1.3%.
        ck_assert_double_eq_tol(peak(sound, i * beat_s / 2 - 0.002, i * beat_s / 2 + 0.002) / top, i % 2 == 0,
                                0.03);
    ck_assert_int_eq(sound->counters.sounding_voices, 1);
}
END_TEST

START_TEST(a_note_fires_every_exciter_that_takes_its_key)
{
    const char *both = "exciters={a: {type: impulse, at: 0.5, keys: [38, C3..B3]}, b: {type: impulse, at: "
                       "0.5, keys: [50, 70]}}";
    const int keys[] = {38, 48, 50, 59, 70, 37, 60}, n_fired[] = {1, 1, 2, 1, 1, 0, 0};
    for (int i = 0; i < COUNT(keys); i++) {
        const Sound *one = play((Take){tones, {IMPULSE}, .seconds = 0.02, EVENTS(note_on(0, keys[i], 100))});
        const Sound *sound = play((Take){tones, {both}, .seconds = 0.02, EVENTS(note_on(0, keys[i], 100))});
        ck_assert_double_eq_tol(peak(sound, 0, 0.02) / peak(one, 0, 0.02), n_fired[i], ROUNDING);
        ck_assert_uint_eq(sound->counters.notes, 1);
        ck_assert_uint_eq(sound->counters.notes_not_taken, n_fired[i] == 0);
        ck_assert(sound->counters.silent == (n_fired[i] == 0));
    }
}
END_TEST

START_TEST(a_note_above_what_the_rate_carries_is_counted)
{
    const Sound *sound = play((Take){strings, .rate = 8000, .seconds = 0.1, EVENTS(note_on(0, 120, 100))});
    ck_assert_uint_eq(sound->counters.notes_too_high, 1);
    ck_assert_uint_eq(sound->counters.notes_not_taken, 0);
    ck_assert_double_eq(peak(sound, 0, 0.1), 0);
}
END_TEST

// Halfway along the keys, each curve is at the constant beside it.
static const char *const curves[][2] = {
    {"exciters.hit.at={C3: 0.125, C5: 0.375}", "exciters.hit.at=0.25"},
    {"pickups.out.at={C3: 0.5, C5: 0.75}", "pickups.out.at=0.625"},
    {"pickups.out.gain={C3: -20, C5: 0}", "pickups.out.gain=-10"},
    {"pickups.out.pan={C3: -1, C5: 0.5}", "pickups.out.pan=-0.25"},
    {"exciters.hit.speed={C3: 1, C5: 4}", "exciters.hit.speed=2"},
};

START_TEST(places_gain_and_pan_follow_the_keys)
{
    const char *copies = _i % 2 ? ONE_COPY : "bodies.wire.per_note=true";
    for (int key = 60; key <= 72; key += 12) {
        const Sound *curve =
            play((Take){strings, {copies, curves[_i / 2][0]}, .seconds = 0.1, EVENTS(note_on(0, key, 100))});
        const Sound *flat =
            play((Take){strings, {copies, curves[_i / 2][1]}, .seconds = 0.1, EVENTS(note_on(0, key, 100))});
        const double difference = misfit(curve, 1, flat, 0, NULL);
        ck_assert_msg(key == 60 ? difference < ROUNDING : difference > 0.1, "key %d differs by %g", key,
                      difference);
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = stage_suite("notes", &tests);
    tcase_add_loop_test(tests, a_later_note_is_the_same_sound_later_to_the_frame, 0, COUNT(exciters));
    tcase_add_test(tests, a_note_and_its_release_act_on_their_own_frames);
    tcase_add_test(tests, each_key_and_channel_has_its_own_copy);
    tcase_add_test(tests, a_key_struck_again_strikes_the_same_copy);
    tcase_add_test(tests, one_copy_takes_the_pitch_and_decay_of_each_note);
    tcase_add_test(tests, leaps_in_pitch_add_no_energy);
    tcase_add_loop_test(tests, a_faster_key_is_louder, 0, COUNT(exciters));
    tcase_add_test(tests, a_pluck_follows_velocity_to_the_power_of_one_and_a_half);
    tcase_add_test(tests, a_note_on_without_velocity_is_a_note_off);
    tcase_add_test(tests, other_and_malformed_messages_change_nothing);
    tcase_add_test(tests, a_course_beats_at_its_detuning);
    tcase_add_test(tests, a_note_fires_every_exciter_that_takes_its_key);
    tcase_add_test(tests, a_note_above_what_the_rate_carries_is_counted);
    tcase_add_loop_test(tests, places_gain_and_pan_follow_the_keys, 0, 2 * COUNT(curves));
    return suite;
}
