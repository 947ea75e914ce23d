// The presets that were fitted to recordings, whose figures end their files.
#include "tests/shipped/keyboard.h"
#include "tests/support/suite.h"

#include <math.h>

// The span of the recordings' centroids.
static const struct {
    const char *preset;
    int key;
    double low_hz, high_hz;
} METALS[] = {{"cymbal", 60, 2900, 7000},
              {"kit", 49, 2900, 7000},
              {"hi-hat", 60, 4300, 13500},
              {"kit", 42, 4300, 13500},
              {"sitar", 60, 1300, 4200}};

START_TEST(metal_is_as_bright_as_recorded)
{
    Sound sound = play_key(METALS[_i].preset, METALS[_i].key, 110, 0.2);
    const double hz = measure_centroid(clip_of(&sound, 0, 0.2));
    ck_assert_msg(hz > METALS[_i].low_hz && hz < METALS[_i].high_hz,
                  "key %d of %s has its centroid at %.0f Hz", METALS[_i].key, METALS[_i].preset, hz);
    sound_free(&sound);
}
END_TEST

// The recordings' mean share of the octave around 4 kHz.
static const struct {
    const char *preset;
    int keys[4];
    double share_db;
} BOXES[] = {
    {"violin", {55, 67, 76, 84}, -5}, {"cello", {36, 48, 57, 67}, -19}, {"guitar", {40, 55, 64, 72}, -20}};

START_TEST(a_wooden_body_radiates_the_recorded_treble)
{
    double share = 0;
    for (int i = 0; i < 4; i++) {
        Sound sound = play_key(BOXES[_i].preset, BOXES[_i].keys[i], 100, 0.25);
        const Clip clip = clip_of(&sound, 0, 0.25);
        share += measure_band_energy(clip, 2828, 5657) / measure_band_energy(clip, 0, 20000) / 4;
        sound_free(&sound);
    }
    ck_assert_double_eq_tol(10 * log10(share), BOXES[_i].share_db, 6);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("shipped_brightness");
    TCase *tests = tcase_create("brightness");
    tcase_add_loop_test(tests, metal_is_as_bright_as_recorded, 0, sizeof METALS / sizeof *METALS);
    tcase_add_loop_test(tests, a_wooden_body_radiates_the_recorded_treble, 0, sizeof BOXES / sizeof *BOXES);
    suite_add_tcase(suite, tests);
    return suite;
}
