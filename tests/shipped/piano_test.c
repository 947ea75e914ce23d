#include "tests/shipped/keyboard.h"
#include "tests/support/suite.h"

enum {
    A0 = 21,
    C1 = 24,
    C4 = 60,
    F6 = 89,
    C8 = 108,
};

START_TEST(every_key_is_in_tune_and_as_loud_as_the_rest_at_every_rate)
{
    const Survey survey = assert_alike_at_every_rate("piano", A0, C8);
    assert_even(&survey, A0, C8, 4, 10);
}
END_TEST

START_TEST(a_harder_blow_is_brighter)
{
    assert_brighter_when_harder("piano", C1 + 12 * _i, 1.1);
}
END_TEST

// Published values of B run from 3.1e-4 to 3.8e-4, which put the tenth partial 26 to 32 cents sharp.
START_TEST(the_partials_of_middle_c_are_stretched)
{
    Sound sound = play_key("piano", C4, 100, 0.4);
    const double harmonic_hz = 10 * key_hz(C4);
    const double hz = measure_frequency(clip_of(&sound, 0.05, 0.4), harmonic_hz, 60);
    ck_assert_double_eq_tol(cents_between(hz, harmonic_hz), 29, 4);
    sound_free(&sound);
}
END_TEST

START_TEST(a_held_note_falls_quickly_and_then_lingers)
{
    Sound sound = play_key("piano", C4, 100, 7.2);
    const double early = level_db(&sound, 0, 0.2) - level_db(&sound, 1, 1.2);
    const double late = level_db(&sound, 6, 6.2) - level_db(&sound, 7, 7.2);
    ck_assert_msg(late > 0 && early > 2 * late, "it falls %.1f dB a second, then %.1f", early, late);
    sound_free(&sound);
}
END_TEST

START_TEST(only_the_top_keys_have_no_dampers)
{
    ck_assert_double_gt(damper_db("piano", A0), 15);
    ck_assert_double_gt(damper_db("piano", C4), 30);
    ck_assert_double_gt(damper_db("piano", F6), 30);
    ck_assert_double_eq_tol(damper_db("piano", F6 + 2), 0, 0.01);
    ck_assert_double_eq_tol(damper_db("piano", C8), 0, 0.01);
}
END_TEST

START_TEST(a_fortissimo_chord_is_near_full_scale_and_below_it)
{
    static const int KEYS[] = {36, 43, 48, 64, 67, 72};
    Sound sound = play_chord("piano", KEYS, sizeof KEYS / sizeof *KEYS, 112, 0.5);
    ck_assert_int_eq(sound.n_channels, 2);
    ck_assert_double_lt(peak_db(&sound), 0);
    ck_assert_double_gt(peak_db(&sound), -9);
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("shipped_piano");
    TCase *tests = tcase_create("piano");
    tcase_add_test(tests, every_key_is_in_tune_and_as_loud_as_the_rest_at_every_rate);
    tcase_add_loop_test(tests, a_harder_blow_is_brighter, 0, 8);
    tcase_add_test(tests, the_partials_of_middle_c_are_stretched);
    tcase_add_test(tests, a_held_note_falls_quickly_and_then_lingers);
    tcase_add_test(tests, only_the_top_keys_have_no_dampers);
    tcase_add_test(tests, a_fortissimo_chord_is_near_full_scale_and_below_it);
    suite_add_tcase(suite, tests);
    return suite;
}
