// The shipped instruments on recorded performances, which are not part of the repository.
#include "audio_io/midi_file.h"
#include "tests/shipped/keyboard.h"
#include "tests/support/suite.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RATE = 48000
};

static const struct {
    const char *preset, *file;
} CASES[] = {
    {"piano", "Chopin_op10_no3_p01.mid"},
    {"piano", "Schubert_D783_no15_p01.mid"},
    {"guitar", "Schubert_D783_no15_p01.mid"},
    {"tom", "groove_funk.mid"},
};

static char corpus[PATH_MAX];

static Sound perform(const char *preset, const char *file)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/performances/%s", corpus, file);
    TwSong song;
    TwError error = {""};
    ck_assert_msg(tw_song_load(path, &song, &error) == TW_OK, "%s", error.message);
    TwEvent *events = calloc(song.n_events, sizeof *events);
    ck_assert_ptr_nonnull(events);
    for (size_t i = 0; i < song.n_events; i++) {
        const TwSongEvent event = song.events[i];
        events[i] = (TwEvent){(uint32_t)lround(event.time_s * RATE), event.status, event.data1, event.data2};
    }
    const Sound sound = rig_render(&(Take){.preset = preset,
                                           .rate = RATE,
                                           .seconds = song.length_s,
                                           .events = events,
                                           .n_events = song.n_events,
                                           .config = {.threads = 1}});
    free(events);
    tw_song_clear(&song);
    return sound;
}

START_TEST(every_note_sounds_at_a_healthy_level_below_full_scale)
{
    Sound sound = perform(CASES[_i].preset, CASES[_i].file);
    const double peak = peak_db(&sound);
    ck_assert_msg(peak > -12 && peak < 0, "%s peaks at %.1f dB in %s", CASES[_i].preset, peak,
                  CASES[_i].file);
    ck_assert_uint_eq(sound.counters.notes_not_taken + sound.counters.notes_too_high, 0);
    ck_assert_uint_eq(sound.counters.voices_stolen, 0);
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    const char *chosen = getenv("TAUTWAVE_MIDI_CORPUS");
    if (!realpath(chosen ? chosen : DEFAULT_CORPUS, corpus))
        test_skip("there is no folder of public MIDI files; TAUTWAVE_MIDI_CORPUS names one");
    Suite *suite = suite_create("shipped_performances");
    TCase *tests = tcase_create("performances");
    tcase_add_loop_test(tests, every_note_sounds_at_a_healthy_level_below_full_scale, 0,
                        sizeof CASES / sizeof *CASES);
    suite_add_tcase(suite, tests);
    return suite;
}
