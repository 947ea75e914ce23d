// Our reader against another, mido, on random songs that mido writes. TAUTWAVE_MIDI_CORPUS may give the full
// path of a folder of public MIDI files, which are then read too. They are not part of the repository.
#include "audio_io/midi_file.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_FILES = 256
};

// mido adds up its times, and so its rounding. This is a fifth of a frame at the highest rate.
static const double TOLERANCE_S = 1e-6;

static const char *corpus, *python;

// The files that other readers get wrong, and the performances. Where `step_s` is not 0, notes come evenly.
static const struct {
    const char *name;
    int n_notes;
    bool beyond_mido;
    double first_s, step_s;
} KNOWN[] = {
    {"conformance/test-running-status-metaevent.mid", 8, true, 0, 0.5},
    {"conformance/test-running-status-sysex.mid", 8, true, 0, 0.5},
    {"conformance/test-non-midi-track.mid", 8, true, 0, 0.5},
    {"conformance/test-2-tracks-type-2.mid", 16, true, 0, 0},
    {"unusual/plain.mid", 8, false, 0, 0.5},
    {"unusual/rmid.rmi", 8, true, 0, 0.5},
    {"unusual/text-200-bytes.mid", 8, false, 0, 0.5},
    {"unusual/header-8-bytes.mid", 8, false, 0, 0.5},
    {"unusual/sysex-split-f7.mid", 8, false, 1.0 / 12, 0.5},
    {"unusual/smpte-div-25x40.mid", 8, true, 0, 0.096},
    {"unusual/tempo-last-track.mid", 8, false, 0, 0},
    {"performances/Chopin_op10_no3_p01.mid", 451, false, 0, 0},
    {"performances/Chopin_op38_p01.mid", 727, false, 0, 0},
    {"performances/Schubert_D783_no15_p01.mid", 316, false, 0, 0},
    {"performances/groove_funk.mid", 410, false, 0, 0},
};

static TwSong load(const char *path)
{
    TwSong song;
    TwError error = {0};
    ck_assert_msg(tw_song_load(path, &song, &error) == TW_OK, "%s", error.message);
    return song;
}

// Only the note-ons of a file in the corpus.
static TwSong load_notes(const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", corpus, name);
    TwSong song = load(path);
    size_t n_notes = 0;
    for (size_t i = 0; i < song.n_events; i++)
        if ((song.events[i].status & 0xF0) == 0x90 && song.events[i].data2 > 0)
            song.events[n_notes++] = song.events[i];
    song.n_events = n_notes;
    return song;
}

START_TEST(known_files_have_their_notes_on_time)
{
    TwSong notes = load_notes(KNOWN[_i].name);
    ck_assert_int_eq((int)notes.n_events, KNOWN[_i].n_notes);
    for (int i = 0; KNOWN[_i].step_s > 0 && i < KNOWN[_i].n_notes; i++)
        ck_assert_double_eq_tol(notes.events[i].time_s, KNOWN[_i].first_s + i * KNOWN[_i].step_s,
                                TOLERANCE_S);
    tw_song_clear(&notes);
}
END_TEST

START_TEST(the_tempo_of_the_last_track_times_the_first)
{
    const double times_s[] = {0, 0.5, 0.75, 1.75, 2.75, 3.75, 4.75, 5.75};
    TwSong notes = load_notes("unusual/tempo-last-track.mid");
    for (int i = 0; i < COUNT(times_s); i++)
        ck_assert_double_eq_tol(notes.events[i].time_s, times_s[i], TOLERANCE_S);
    tw_song_clear(&notes);
}
END_TEST

START_TEST(the_second_track_of_type_2_follows_the_first)
{
    TwSong notes = load_notes("conformance/test-2-tracks-type-2.mid");
    for (int i = 0; i < 16; i++) {
        const int track = i / 8;  // Each lasts 4.5 s, has its own channel and starts with a rest.
        ck_assert_int_eq(notes.events[i].status, 0x90 + track);
        ck_assert_double_eq_tol(notes.events[i].time_s, 4.5 * track + 0.5 * (i % 8 + 1), TOLERANCE_S);
    }
    tw_song_clear(&notes);
}
END_TEST

static bool is_beyond_mido(const char *path)
{
    for (int i = 0; i < COUNT(KNOWN); i++)
        if (KNOWN[i].beyond_mido && strstr(path, KNOWN[i].name))
            return true;
    return false;
}

static void assert_as_listed(const char *path, int number)
{
    char name[32];
    snprintf(name, sizeof name, "%d.txt", number);
    const char *line = read_bytes(name, NULL);
    TwSong song = load(path);
    for (size_t i = 0; i <= song.n_events; i++) {
        const TwSongEvent event = i < song.n_events ? song.events[i] : (TwSongEvent){.time_s = song.length_s};
        char bytes[32], *rest;
        const size_t length =
            (size_t)snprintf(bytes, sizeof bytes, " %d %d %d\n", event.status, event.data1, event.data2);
        const double time_s = strtod(line, &rest);
        ck_assert_msg(fabs(time_s - event.time_s) < TOLERANCE_S && strncmp(rest, bytes, length) == 0,
                      "%s: event %zu differs", path, i);
        line = rest + length;
    }
    tw_song_clear(&song);
}

// For the files in each folder within this one.
static void assert_as_in_mido(const char *folder)
{
    char pattern[2 * PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*/*.mid", folder);
    glob_t found;
    ck_assert(glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc <= MAX_FILES);
    const char *arguments[MAX_FILES + 3] = {python, SCRIPTS_DIR "/midi_oracle.py"};
    const char **paths = arguments + 2;
    int n_paths = 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (!is_beyond_mido(found.gl_pathv[i]))
            paths[n_paths++] = found.gl_pathv[i];
    ck_assert_int_eq(process_wait(process_start(arguments, NULL), NULL), 0);
    for (int i = 0; i < n_paths; i++)
        assert_as_listed(paths[i], i);
    globfree(&found);
}

START_TEST(random_songs_read_as_in_mido)
{
    const char *const writer[] = {python, SCRIPTS_DIR "/midi_songs.py", "12", NULL};
    ck_assert_int_eq(process_wait(process_start(writer, NULL), NULL), 0);
    assert_as_in_mido(".");
}
END_TEST

START_TEST(every_other_file_reads_as_in_mido)
{
    assert_as_in_mido(corpus);
}
END_TEST

// A distribution's mido belongs to its own Python, which need not be the first in PATH.
static const char *find_python_with_mido(void)
{
    static const char *const PYTHONS[] = {"/usr/bin/python3", "python3"};
    const char *probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('mido'))";
    for (int i = 0; i < COUNT(PYTHONS); i++)
        if (process_wait(process_start((const char *[]){PYTHONS[i], "-c", probe, NULL}, NULL), NULL) == 0)
            return PYTHONS[i];
    return NULL;
}

Suite *test_suite(void)
{
    python = find_python_with_mido();
    if (!python)
        test_skip("python3-mido is not installed");

    Suite *suite = suite_create("midi_corpus");
    TCase *tests = scratch_case(suite, "corpus");
    tcase_add_test(tests, random_songs_read_as_in_mido);
    corpus = getenv("TAUTWAVE_MIDI_CORPUS");
    if (!corpus)
        return suite;
    tcase_add_loop_test(tests, known_files_have_their_notes_on_time, 0, COUNT(KNOWN));
    tcase_add_test(tests, the_tempo_of_the_last_track_times_the_first);
    tcase_add_test(tests, the_second_track_of_type_2_follows_the_first);
    tcase_add_test(tests, every_other_file_reads_as_in_mido);
    return suite;
}
