// What `play` makes of MIDI, songs, OSC and audio input.
#include "base/clock.h"
#include "tautwave.h"
#include "tests/play/jack.h"

#include <arpa/inet.h>
#include <lo/lo.h>
#include <math.h>
#include <rtmidi_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PERIOD = 512,
    LONG_PERIOD = 2048,
    GAP = 64,  // Frames of silence before a note.
    N_CLICKS = 5,
    MOST_TAKES = 50,
};

// The first frame of the next sound that follows silence, or the end.
static sf_count_t find_onset(Sound sound, sf_count_t first)
{
    for (;; first++) {
        const sf_count_t onset = next_sound(sound, first);
        if (onset >= sound.info.frames || onset - first >= GAP)
            return onset;
        first = onset;
    }
}

static sf_count_t next_onset(Sound sound, sf_count_t first)
{
    const sf_count_t onset = find_onset(sound, first);
    ck_assert_msg(onset < sound.info.frames, "no note follows");
    return onset;
}

// A break, or a period played twice, would be a step as large as the sound.
static void assert_smooth(Sound sound, sf_count_t first, sf_count_t end, double key)
{
    const double radians = 2 * M_PI * 440 * exp2((key - 69) / 12) / RATE;
    ck_assert_double_lt(largest_step(sound, first, end), 2.5 * radians * sound_peak(sound, first, end));
}

START_TEST(notes_from_a_midi_port_have_their_pitches_and_no_breaks)
{
    jack_start(PERIOD);
    const pid_t sequencer = jack_client("jack_midiseq seq 28000 0 60 8000 14000 64 8000");
    const pid_t player = play_start(PLAY "low.yaml");
    await_message("listening to MIDI port seq:out", 1);
    const Sound sound = jack_record(2);
    end_process(sequencer);
    play_stop(player);

    sf_count_t onset = next_onset(sound, 0);
    const double first_key = round(key_at(sound, onset + PERIOD));
    ck_assert(first_key == 60 || first_key == 64);
    for (int i = 0; i < 4; i++, onset = next_onset(sound, onset)) {
        const double key = i % 2 ? 124 - first_key : first_key;
        ck_assert_double_eq_tol(key_at(sound, onset + PERIOD), key, 0.05);
        assert_smooth(sound, onset + PERIOD, onset + 7000, key);
    }
}
END_TEST

START_TEST(a_song_equals_its_render_after_the_reported_latency)
{
    jack_start(PERIOD);
    const cJSON *report =
        report_of("play low.yaml song.mid --note 67:90:0.0123:0.3 --backend cpu --threads 1 -o live.wav");
    const Sound live = read_sound("live.wav");
    const sf_count_t latency = (sf_count_t)number_at(report, "latency_frames");
    ck_assert_double_eq(number_at(report, "frames"), (double)live.info.frames);
    ck_assert_double_eq(number_at(report, "blocks") * number_at(report, "block"), (double)live.info.frames);
    ck_assert_double_eq(number_at(report, "rate"), RATE);
    ck_assert_double_ge(number_at(report, "device_xruns"), 0);
    ck_assert_double_ge(number_at(report, "max_us"), number_at(report, "p50_us"));
    ck_assert_double_eq(number_at(report, "total_latency_frames"),
                        number_at(report, "period") + (double)latency +
                            number_at(report, "device_latency_frames"));

    succeed("render low.yaml song.mid --note 67:90:0.0123:0.3 --backend cpu -o rendered.wav");
    const Sound rendered = read_sound("rendered.wav");
    assert_same_sound(live, latency, rendered);
    ck_assert_int_ge(live.info.frames, latency + rendered.info.frames);
    ck_assert_int_le(live.info.frames, latency + rendered.info.frames + 480 + 2 * TW_MAX_BLOCK);
}
END_TEST

START_TEST(threads_add_one_period_of_the_device_and_seconds_are_exact)
{
    jack_start(LONG_PERIOD);
    const cJSON *report = report_of(PLAY "low.yaml --threads 2 --seconds 0.1234 --device SYS -o live.flac");
    ck_assert_double_eq(number_at(report, "period"), LONG_PERIOD);
    ck_assert_double_eq(number_at(report, "latency_frames"), LONG_PERIOD);
    ck_assert_int_eq(read_sound("live.flac").info.frames, lround(0.1234 * RATE));
}
END_TEST

START_TEST(the_block_fits_the_period_and_the_period_is_whole_blocks)
{
    jack_start(96);
    ck_assert_double_eq(
        number_at(report_of("play thru.yaml --backend cpu --threads 1 --seconds 0.01"), "block"), 96);
    jack_settle();
    ck_assert_double_eq(number_at(report_of(PLAY "low.yaml --block 88 --seconds 0.01"), "period"), 176);
}
END_TEST

static int osc_socket(void)
{
    const long port = strtol(await_message("OSC on 127.0.0.1 port ", 1), NULL, 10);
    const struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
    const int sender = socket(AF_INET, SOCK_DGRAM, 0);
    ck_assert_int_eq(connect(sender, (const struct sockaddr *)&address, sizeof address), 0);
    return sender;
}

// The second number is left out if it is NaN.
static lo_message message_of(double first, double second)
{
    lo_message message = lo_message_new();
    lo_message_add_double(message, first);
    if (!isnan(second))
        lo_message_add_int32(message, (int32_t)second);
    return message;
}

static void send_osc(int sender, const char *path, double first, double second)
{
    char packet[256];
    size_t n_bytes;
    lo_message message = message_of(first, second);
    lo_message_serialise(message, path, packet, &n_bytes);
    lo_message_free(message);
    ck_assert_int_eq(send(sender, packet, n_bytes, 0), (ssize_t)n_bytes);
}

// Once it has complained, the new engine is on offer; once the note sounds, that engine has been taken.
START_TEST(the_latency_follows_a_period_that_changes)
{
    jack_start(PERIOD);
    const pid_t player = play_start(PLAY "low.yaml --threads 2 --osc 0 --json -o a.wav");
    const int sender = osc_socket();
    jack_run("jack_bufsize 1024");
    await_message("period is now 1024 frames", 1);
    send_osc(sender, "/nothing", 0, NAN);
    await_message("OSC ignored", 1);
    send_osc(sender, "/note", 60, 100);
    await_sound(0, 0);
    cJSON *report = cJSON_Parse(play_stop(player).out);
    ck_assert_double_eq(number_at(report, "latency_frames"), 1024);
    cJSON_Delete(report);
}
END_TEST

static Sound record_clicks(double sent_s[static N_CLICKS])
{
    jack_settle();
    const pid_t player = play_start(
        PLAY "low.yaml --osc 0 --set bodies.wire.decay=0.01 --set bodies.wire.decay_high=null -o a.wav");
    const int sender = osc_socket();
    await_recording(LONG_PERIOD);
    for (int i = 0; i < N_CLICKS; i++) {
        tw_clock_sleep(2.5 * LONG_PERIOD / RATE);
        sent_s[i] = tw_clock_seconds();
        send_osc(sender, "/note", 72, 100);
    }
    close(sender);
    await_sound(0, (sf_count_t)3 * N_CLICKS * LONG_PERIOD);
    play_stop(player);
    return read_sound("a.wav");
}

// Snapped to periods, spacings of 2.5 periods would each be half a period wrong; snapped to blocks, they
// would all be whole blocks.
static bool clicks_keep_their_spacing(void)
{
    double sent_s[N_CLICKS];
    const Sound sound = record_clicks(sent_s);
    sf_count_t onset = next_onset(sound, 0);
    for (int i = 1; i < N_CLICKS; i++) {
        const sf_count_t spacing = find_onset(sound, onset) - onset;
        const double sent = (sent_s[i] - sent_s[i - 1]) * RATE;
        onset += spacing;
        if (onset >= sound.info.frames || sent > 2.75 * LONG_PERIOD || spacing % 128 == 0 ||
            fabs((double)spacing - sent) >= LONG_PERIOD / 8.0)
            return false;
    }
    return true;
}

// This is about the clock itself, and a take in which the sender or the server was held up shows nothing. One
// must be right throughout.
START_TEST(osc_notes_keep_their_spacing)
{
    jack_start(LONG_PERIOD);
    for (int n_takes = 1; !clicks_keep_their_spacing(); n_takes++)
        ck_assert_int_lt(n_takes, MOST_TAKES);
}
END_TEST

static void send_bundle(int sender)
{
    lo_bundle outer = lo_bundle_new(LO_TT_IMMEDIATE), inner = lo_bundle_new(LO_TT_IMMEDIATE);
    lo_bundle_add_message(inner, "/program", message_of(2, NAN));
    lo_bundle_add_message(inner, "/cc", message_of(64, 127));
    lo_bundle_add_bundle(outer, inner);
    lo_bundle_add_message(outer, "/note", message_of(60, 100));
    lo_bundle_add_message(outer, "/note", message_of(60, 0));
    char packet[512];
    size_t n_bytes;
    lo_bundle_serialise(outer, packet, &n_bytes);
    lo_bundle_free_recursive(outer);
    ck_assert_int_eq(send(sender, packet, n_bytes, 0), (ssize_t)n_bytes);
    ck_assert_int_gt(send(sender, packet, 30, 0), 0);
}

START_TEST(osc_changes_programs_pedals_and_controls_and_names_its_mistakes)
{
    jack_start(PERIOD);
    const pid_t player = play_start(PLAY "low.yaml --program high.yaml --osc 127.0.0.1:0 -o a.wav");
    const int sender = osc_socket();
    send_osc(sender, "/note", 128, 100);
    send_osc(sender, "/notes", 60, 100);
    send_osc(sender, "/control/rung", 1, NAN);
    send_osc(sender, "/control/ring", 1, NAN);
    send_osc(sender, "/control/level", 0, NAN);
    send_bundle(sender);
    await_message("program 2: High", 1);
    await_message("not valid OSC", 1);
    await_sound(0, RATE / 5);
    const char *said = play_stop(player).err;
    ASSERT_CONTAINS(said, "/note takes a key");
    ASSERT_CONTAINS(said, "/notes is none of");
    ASSERT_CONTAINS(said, "control named 'rung'");
    ASSERT_CONTAINS(said, ": 1 note,");

    const Sound sound = read_sound("a.wav");
    const sf_count_t later = next_sound(sound, 0) + RATE / 10;
    ck_assert_double_eq_tol(key_at(sound, later), 72, 0.05);
    succeed("render high.yaml --note 60 --set gain=-26 --set bodies.wire.decay=16 --seconds 0.2 -o b.wav");
    const float expected = sound_peak(read_sound("b.wav"), RATE / 10, RATE / 5);
    ck_assert_float_eq_tol(sound_peak(sound, later, later + RATE / 10), expected, 0.1f * expected);
}
END_TEST

// The metronome reaches one of two channels, of which a lone exciter takes the mean.
START_TEST(an_effect_hears_the_device)
{
    jack_start(PERIOD);
    const pid_t player = play_start(PLAY "thru.yaml");
    const pid_t metronome = jack_client("jack_metro -n metro -b 200 -f 440 -A 0.5 -D 200");
    jack_run("jack_connect metro:200_bpm tautwave:in_1");
    const Sound sound = jack_record(1);
    end_process(metronome);
    ASSERT_CONTAINS(play_stop(player).err, "taking input from system");
    ck_assert_double_eq_tol(key_at(sound, next_onset(sound, 0) + PERIOD), 69, 0.05);
    ck_assert_float_eq_tol(sound_peak(sound, 0, sound.info.frames), 0.25f, 0.001f);
}
END_TEST

START_TEST(an_effect_hears_a_file_instead_to_its_end)
{
    jack_start(PERIOD);
    succeed("render low.yaml --note 60 --seconds 0.2 -o in.wav");
    ck_assert_double_eq(
        number_at(report_of(PLAY "thru.yaml --input in.wav -o a.wav"), "input_latency_frames"), 0);
    ck_assert_int_ge(read_sound("a.wav").info.frames, RATE / 5);
    assert_same_sound(read_sound("a.wav"), 0, read_sound("in.wav"));
}
END_TEST

// The note on channel 5 is outside the zone, and would be the louder.
START_TEST(a_port_brings_tunings_and_zones_through_the_channel_filter)
{
    static const uint8_t tuning[] = {0xF0, 0x7F, 0x7F, 8, 2, 0, 1, 60, 67, 0x40, 0, 0xF7};
    static const uint8_t messages[][3] = {{0xB0, 101, 0}, {0xB0, 100, 6}, {0xB0, 6, 2},
                                          {0xE1, 0, 62},  {0x91, 60, 60}, {0x94, 50, 127}};
    jack_start(PERIOD);
    RtMidiOutPtr keys = rtmidi_out_create(RTMIDI_API_UNIX_JACK, "keys");
    rtmidi_open_virtual_port(keys, "out");
    ck_assert(keys->ok);
    const pid_t player = play_start(PLAY "low.yaml --midi-channels 1 --set bodies.wire.decay=100");
    await_message("listening to MIDI port keys:out", 1);
    (void)jack_record(1);  // The connection is made by then.
    rtmidi_out_send_message(keys, tuning, sizeof tuning);
    for (int i = 0; i < COUNT(messages); i++)
        rtmidi_out_send_message(keys, messages[i], 3);
    const Sound sound = jack_record(1);
    rtmidi_out_free(keys);
    play_stop(player);
    ck_assert_double_eq_tol(key_at(sound, RATE / 2), 67.5 - 1.5, 0.05);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("play_jack_sound");
    TCase *tests = jack_case(suite, "sound");
    tcase_add_test(tests, notes_from_a_midi_port_have_their_pitches_and_no_breaks);
    tcase_add_test(tests, a_song_equals_its_render_after_the_reported_latency);
    tcase_add_test(tests, threads_add_one_period_of_the_device_and_seconds_are_exact);
    tcase_add_test(tests, osc_notes_keep_their_spacing);
    tcase_add_test(tests, osc_changes_programs_pedals_and_controls_and_names_its_mistakes);
    tcase_add_test(tests, an_effect_hears_the_device);
    tcase_add_test(tests, an_effect_hears_a_file_instead_to_its_end);
    tcase_add_test(tests, the_block_fits_the_period_and_the_period_is_whole_blocks);
    tcase_add_test(tests, the_latency_follows_a_period_that_changes);
    tcase_add_test(tests, a_port_brings_tunings_and_zones_through_the_channel_filter);
    return suite;
}
