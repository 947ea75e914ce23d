#include "host/cli/performance.h"
#include "tests/support/midi_bytes.h"
#include "tests/support/suite.h"

enum {
    RATE = 1000,
    BLOCK = 100,
};

// Takes the performance block by block. Here an event's frame counts from the start.
static void assert_plays(Score score, const TwEvent *expected, size_t n_expected, uint64_t end_frame)
{
    Performance performance;
    ck_assert_int_eq(performance_arrange(&performance, &score, RATE, NULL), TW_OK);
    ck_assert_uint_eq(performance.end_frame, end_frame);
    size_t n_seen = 0;
    for (uint64_t first = 0; first <= end_frame; first += BLOCK) {
        size_t n_events;
        const TwEvent *events = performance_take(&performance, first, BLOCK, &n_events);
        ck_assert_uint_le(n_seen + n_events, n_expected);
        for (size_t i = 0; i < n_events; i++, n_seen++) {
            ck_assert_uint_lt(events[i].frame, BLOCK);
            ck_assert_uint_eq(first + events[i].frame, expected[n_seen].frame);
            ck_assert_int_eq(events[i].status, expected[n_seen].status);
            ck_assert_int_eq(events[i].data1, expected[n_seen].data1);
            ck_assert_int_eq(events[i].data2, expected[n_seen].data2);
        }
    }
    ck_assert_uint_eq(n_seen, n_expected);
    performance_clear(&performance);
}

START_TEST(what_a_song_leaves_down_is_released_at_its_end)
{
    TwSongEvent events[] = {{0, 0x92, 60, 90},
                            {0, 0x92, 62, 90},
                            {0.0996, 0xB2, 64, 127},
                            {0.15, 0xB2, 7, 100},
                            {0.2, 0x92, 62, 0}};
    const TwEvent expected[] = {{0, 0x92, 60, 90},   {0, 0x92, 62, 90},  {100, 0xB2, 64, 127},
                                {150, 0xB2, 7, 100}, {200, 0x92, 62, 0}, {500, 0x82, 60, 64},
                                {500, 0xB2, 64, 0}};
    assert_plays((Score){.song = &(TwSong){events, 5, 0.5}, .channels = ALL_MIDI_CHANNELS}, expected, 7, 500);
}
END_TEST

START_TEST(the_channel_filter_spares_single_notes_and_the_length)
{
    TwSongEvent events[] = {{0, 0x90, 60, 90}, {0.1, 0x99, 38, 80}, {0.3, 0x89, 38, 0}};
    const Note note = default_note(72);
    const TwEvent expected[] = {
        {0, 0x90, 72, 100}, {100, 0x99, 38, 80}, {300, 0x89, 38, 0}, {1000, 0x80, 72, 64}};
    assert_plays((Score){&(TwSong){events, 3, 2}, 1 << 9, &note, 1}, expected, 4, 2000);
}
END_TEST

START_TEST(a_note_ends_after_its_own_start_and_before_the_next)
{
    const Note notes[] = {{.key = 60, .velocity = 2, .start_s = 0.25},
                          {.key = 60, .velocity = 1, .length_s = 0.25}};
    const TwEvent expected[] = {
        {0, 0x90, 60, 1}, {250, 0x80, 60, 64}, {250, 0x90, 60, 2}, {251, 0x80, 60, 64}};
    assert_plays((Score){&(TwSong){0}, ALL_MIDI_CHANNELS, notes, 2}, expected, 4, 251);
}
END_TEST

// Key 60 is struck again as its note ends, and key 62 has two notes without length.
START_TEST(a_songs_note_off_spares_the_note_that_starts_with_it)
{
    TwSongEvent events[] = {{0, 0x90, 60, 1},   {0.1, 0x90, 60, 2}, {0.1, 0x90, 62, 3}, {0.1, 0x80, 62, 0},
                            {0.1, 0x90, 60, 0}, {0.2, 0x90, 62, 4}, {0.2, 0x80, 62, 0}};
    const TwEvent expected[] = {{0, 0x90, 60, 1},   {100, 0x90, 60, 0}, {100, 0x90, 62, 3},
                                {100, 0x80, 62, 0}, {100, 0x90, 60, 2}, {200, 0x90, 62, 4},
                                {200, 0x80, 62, 0}, {300, 0x80, 60, 64}};
    assert_plays((Score){.song = &(TwSong){events, 7, 0.3}, .channels = ALL_MIDI_CHANNELS}, expected, 8, 300);
}
END_TEST

// The zone has channels 2 and 3 as members, and channel 4 lies outside it.
START_TEST(the_channel_filter_keeps_a_zone_working)
{
    TwSongEvent events[] = {{0, 0xB0, 101, 0}, {0, 0xB0, 100, 6}, {0, 0xB0, 6, 2},  {0, 0xE0, 0, 70},
                            {0, 0xD1, 9, 0},   {0, 0xD2, 9, 0},   {0, 0x90, 60, 9}, {0, 0xD3, 9, 0}};
    const TwSong song = {events, 8, 0.1};
    const TwEvent expected[] = {{0, 0xB0, 101, 0}, {0, 0xB0, 100, 6}, {0, 0xB0, 6, 2},  {0, 0xE0, 0, 70},
                                {0, 0xD1, 9, 0},   {0, 0xD2, 9, 0},   {0, 0x90, 60, 9}, {100, 0x80, 60, 64}};
    assert_plays((Score){.song = &song, .channels = 1 << 0}, expected, 8, 100);
    assert_plays((Score){.song = &song, .channels = 1 << 1}, expected, 5, 100);
    assert_plays((Score){.song = &song, .channels = 1 << 9}, expected, 3, 100);
}
END_TEST

// A master fine tuning in two packets, and between them another maker's message on the other track.
START_TEST(a_tuning_in_a_file_passes_any_channel_filter)
{
    const MidiBytes file = MIDI(HEADER("\1", "\2", TICKS_96) TRACK(
        "\x0D") "\0\xF0\3\x7F\x7F\4\x60\xF7\4\3\0\x60\xF7" TRACK("\x06") "\x30\xF0\3\x43\x10\xF7");
    TwSong song;
    ck_assert_int_eq(tw_song_parse((const uint8_t *)file.bytes, file.n_bytes, "song", &song, NULL), TW_OK);
    TwEvent expected[TW_MAX_SYSEX_EVENTS];
    ck_assert_uint_eq(tw_sysex_events(500, (const uint8_t[]){0x7F, 0x7F, 4, 3, 0, 0x60}, 6, expected), 1);
    assert_plays((Score){.song = &song, .channels = 1 << 9}, expected, 1, 500);
    tw_song_clear(&song);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("performance");
    TCase *tests = tcase_create("arranging");
    tcase_add_test(tests, what_a_song_leaves_down_is_released_at_its_end);
    tcase_add_test(tests, the_channel_filter_spares_single_notes_and_the_length);
    tcase_add_test(tests, a_note_ends_after_its_own_start_and_before_the_next);
    tcase_add_test(tests, a_songs_note_off_spares_the_note_that_starts_with_it);
    tcase_add_test(tests, the_channel_filter_keeps_a_zone_working);
    tcase_add_test(tests, a_tuning_in_a_file_passes_any_channel_filter);
    suite_add_tcase(suite, tests);
    return suite;
}
