#include "tests/shipped/keyboard.h"
#include "tests/support/suite.h"

// The lowest string, and the twentieth fret of the highest.
enum {
    E2 = 40,
    C6 = 84,
};

START_TEST(every_fret_is_in_tune_and_as_loud_as_the_rest_at_every_rate)
{
    const Survey survey = assert_alike_at_every_rate("guitar", E2, C6);
    assert_even(&survey, E2, C6, 8, 12);
}
END_TEST

// A pluck is linear, so only the quicker release adds treble, and it adds it well above the centroid.
START_TEST(a_harder_pluck_has_more_treble)
{
    double share[2];
    for (int hard = 0; hard < 2; hard++) {
        Sound sound = play_key("guitar", E2 + 12 * _i, hard ? 120 : 30, 0.3);
        const Clip clip = clip_of(&sound, 0, 0.3);
        share[hard] = measure_band_energy(clip, 2500, 20000) / measure_band_energy(clip, 0, 2500);
        sound_free(&sound);
    }
    ck_assert_double_gt(share[1], 2 * share[0]);
}
END_TEST

START_TEST(a_note_mellows_as_it_rings)
{
    Sound sound = play_key("guitar", E2, 100, 2.2);
    ck_assert_double_lt(measure_centroid(clip_of(&sound, 2, 2.2)),
                        0.85 * measure_centroid(clip_of(&sound, 0, 0.2)));
    ck_assert_double_gt(level_db(&sound, 2, 2.2), level_db(&sound, 0, 0.2) - 30);
    sound_free(&sound);
}
END_TEST

START_TEST(letting_go_mutes_the_string)
{
    ck_assert_double_gt(damper_db("guitar", E2), 30);
}
END_TEST

START_TEST(the_hardest_chord_is_near_full_scale_and_below_it)
{
    static const int E_MAJOR[] = {40, 47, 52, 56, 59, 64};
    Sound sound = play_chord("guitar", E_MAJOR, sizeof E_MAJOR / sizeof *E_MAJOR, 127, 0.5);
    ck_assert_double_lt(peak_db(&sound), 0);
    ck_assert_double_gt(peak_db(&sound), -9);
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("shipped_guitar");
    TCase *tests = tcase_create("guitar");
    tcase_add_test(tests, every_fret_is_in_tune_and_as_loud_as_the_rest_at_every_rate);
    tcase_add_loop_test(tests, a_harder_pluck_has_more_treble, 0, 4);
    tcase_add_test(tests, a_note_mellows_as_it_rings);
    tcase_add_test(tests, letting_go_mutes_the_string);
    tcase_add_test(tests, the_hardest_chord_is_near_full_scale_and_below_it);
    suite_add_tcase(suite, tests);
    return suite;
}
