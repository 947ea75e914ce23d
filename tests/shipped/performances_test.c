// The shipped instruments on whole pieces. TAUTWAVE_MIDI_CORPUS may give the full path of a folder of public
// MIDI files, whose recorded performances are then played too. They are not part of the repository.
#include "audio_io/midi_file.h"
#include "tests/shipped/keyboard.h"
#include "tests/shipped/pieces.h"
#include "tests/support/suite.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RATE = 48000,
    WHOLE = 0,
};

static const struct {
    const char *preset;
    TwSong (*compose)(void);
} PIECES[] = {
    {"piano", piece_waltz},   {"guitar", piece_waltz}, {"bell-drum", piece_waltz},
    {"marimba", piece_waltz}, {"tom", piece_groove},   {"kit", piece_groove},
};

static const struct {
    const char *preset, *file;
    double excerpt_s;  // Around the climax, or WHOLE.
} RECORDINGS[] = {
    {"piano", "Chopin_op10_no3_p01.mid", 16},
    {"piano", "Schubert_D783_no15_p01.mid", WHOLE},
    {"guitar", "Schubert_D783_no15_p01.mid", WHOLE},
    {"bell-drum", "Schubert_D783_no15_p01.mid", WHOLE},
    {"marimba", "Schubert_D783_no15_p01.mid", WHOLE},
    {"tom", "groove_funk.mid", 8},
    {"kit", "groove_funk.mid", WHOLE},
};

static const char *corpus;

static bool is_note_on(TwSongEvent event)
{
    return (event.status & 0xf0) == 0x90 && event.data2 > 0;
}

// When the notes of the last fifth of a second have the most energy, which goes as velocity cubed.
static double climax_s(const TwSong *song)
{
    double energy = 0, most = 0, last_s = 0, at_s = 0;
    for (const TwSongEvent *event = song->events; event < song->events + song->n_events; event++) {
        if (!is_note_on(*event))
            continue;
        energy = energy * exp((last_s - event->time_s) / 0.2) + pow(event->data2, 3);
        last_s = event->time_s;
        at_s = energy > most ? last_s : at_s;
        most = fmax(most, energy);
    }
    return at_s;
}

// An excerpt starts with the pedals as the earlier events left them.
static Sound perform(const char *preset, const TwSong *song, double excerpt_s)
{
    TwEvent *events = calloc(song->n_events, sizeof *events);
    ck_assert_ptr_nonnull(events);
    const double from_s = excerpt_s > 0 ? fmax(0, climax_s(song) - 0.75 * excerpt_s) : 0;
    size_t n_events = 0;
    for (const TwSongEvent *event = song->events; event < song->events + song->n_events; event++)
        if (event->time_s >= from_s || !is_note_on(*event))
            events[n_events++] = (TwEvent){(uint32_t)lround(fmax(0, event->time_s - from_s) * RATE),
                                           event->status, event->data1, event->data2};
    const Sound sound = rig_render(&(Take){.preset = preset,
                                           .rate = RATE,
                                           .seconds = excerpt_s > 0 ? excerpt_s : song->length_s,
                                           .events = events,
                                           .n_events = n_events,
                                           .config = {.threads = 1}});
    free(events);
    return sound;
}

// Every note must sound, at a good level below full scale.
static void assert_healthy(const char *preset, const TwSong *song, double excerpt_s)
{
    Sound sound = perform(preset, song, SAMPLE_ONLY ? 4 : excerpt_s);
    const double peak = peak_db(&sound);
    ck_assert_msg(peak > -12 && peak < 0, "%s peaks at %.1f dB", preset, peak);
    ck_assert_uint_eq(sound.counters.notes_not_taken + sound.counters.notes_too_high, 0);
    ck_assert_uint_eq(sound.counters.voices_stolen, 0);
    sound_free(&sound);
}

START_TEST(a_piece_that_grows_to_fortissimo_is_healthy)
{
    const TwSong song = PIECES[_i].compose();
    assert_healthy(PIECES[_i].preset, &song, WHOLE);
    free(song.events);
}
END_TEST

START_TEST(a_recorded_performance_is_healthy)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/performances/%s", corpus, RECORDINGS[_i].file);
    TwSong song;
    TwError error = {""};
    ck_assert_msg(tw_song_load(path, &song, &error) == TW_OK, "%s", error.message);
    assert_healthy(RECORDINGS[_i].preset, &song, RECORDINGS[_i].excerpt_s);
    tw_song_clear(&song);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = plain_suite("shipped_performances", &tests);
    tcase_add_loop_test(tests, a_piece_that_grows_to_fortissimo_is_healthy, 0, COUNT(PIECES));
    corpus = getenv("TAUTWAVE_MIDI_CORPUS");
    if (corpus)
        tcase_add_loop_test(tests, a_recorded_performance_is_healthy, 0, COUNT(RECORDINGS));
    return suite;
}
