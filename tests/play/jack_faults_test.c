// What `play` does when devices, ports and files are wrong, or go away.
#include "tests/play/jack.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    PERIOD = 512,
    MOST_OLD_NOTES = 40,  // That the recording may lag by.
};

static const char *const REFUSED[][2] = {
    {"low.yaml --device speakers", "no audio output 'speakers'"},
    {"low.yaml --device 99", "no audio output '99'"},
    {"low.yaml --midi keys", "no MIDI port 'keys'"},
    {"low.yaml --midi 0", "no MIDI port '0'"},
    {"low.yaml --rate 44100 -o old.wav", "its own rate is 48000"},
    {"low.yaml --program nothing.yaml", "nothing.yaml"},
    {"low.yaml nothing.mid", "nothing.mid"},
    {"low.yaml -o nowhere/a.wav", "nowhere/a.wav"},
    {"thru.yaml --input old.wav -o old.wav", "the same file"},
};

START_TEST(what_is_named_wrongly_gets_one_line_and_nothing_is_lost)
{
    write_text("old.wav", "old");
    assert_refused(program_wait(program_start(PLAY "low.yaml -o old.wav", NULL)), 1, "no audio output");
    ck_assert_str_eq(succeed("list devices").err, "");
    const int n_files = count_files();
    jack_start(PERIOD);
    for (int i = 0; i < COUNT(REFUSED); i++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, PLAY "%s", REFUSED[i][0]);
        jack_settle();
        assert_refused(program_wait(program_start(arguments, NULL)), 1, REFUSED[i][1]);
    }
    ck_assert_int_eq(count_files(), n_files);
    ck_assert_str_eq(read_bytes("old.wav", NULL), "old");
}
END_TEST

START_TEST(an_osc_port_that_is_taken_is_refused)
{
    jack_start(PERIOD);
    const pid_t first = play_start(PLAY "low.yaml --osc 0");
    char arguments[256];
    snprintf(arguments, sizeof arguments, PLAY "low.yaml --osc %ld",
             strtol(await_message(" port ", 1), NULL, 10));
    assert_refused(program_wait(program_start(arguments, NULL)), 1, "cannot listen for OSC on 127.0.0.1:");
    play_stop(first);
}
END_TEST

static const cJSON *listed_ports(int n_ports)
{
    const cJSON *ports;
    do {
        ports = item_at(report_of("list devices"), "midi");
        jack_settle();
    } while (cJSON_GetArraySize(ports) < n_ports);
    return ports;
}

START_TEST(a_listed_number_chooses_that_port_alone)
{
    jack_start(PERIOD);
    const pid_t one = jack_client("jack_midiseq one 4000 0 60 2000"),
                two = jack_client("jack_midiseq two 4000 0 64 2000");
    char chosen[64];
    snprintf(chosen, sizeof chosen, "MIDI port %s\n",
             text_at(cJSON_GetArrayItem(listed_ports(2), 1), "name"));
    const cJSON *device = cJSON_GetArrayItem(item_at(report_of("list devices"), "audio"), 0);
    ck_assert_str_eq(text_at(device, "name"), "system");
    ck_assert(number_at(device, "outputs") == 2 && number_at(device, "rate") == RATE);

    jack_settle();
    const char *said = succeed(PLAY "low.yaml --device 0 --midi 1 --midi-channels 2 --seconds 0.3").err;
    ASSERT_CONTAINS(said, chosen);
    ck_assert_ptr_null(strstr(strstr(said, "MIDI port") + 1, "MIDI port"));
    ASSERT_CONTAINS(said, ": 0 notes,");
    end_process(one);
    end_process(two);
}
END_TEST

// Each sequencer strikes its key five times a second, and lifts it for a single frame.
// Returns the frame at which it has fallen silent again.
static sf_count_t plug_and_unplug(const char *sequencer_command, int n_times, sf_count_t first)
{
    const pid_t sequencer = jack_client(sequencer_command);
    await_message("listening to MIDI port seq:out", n_times);
    const sf_count_t onset = await_sound(first, RATE / 4);
    end_process(sequencer);
    await_message("MIDI port seq:out has gone", n_times);
    return await_silence(onset);
}

// A note that was not released would ring for minutes.
START_TEST(an_unplugged_port_releases_its_notes_and_is_picked_up_again)
{
    jack_start(PERIOD);
    const pid_t player = play_start(PLAY "low.yaml --set bodies.wire.decay=100 -o a.wav");
    const sf_count_t between = plug_and_unplug("jack_midiseq seq 9000 0 60 8999", 1, 0);
    await_recording(plug_and_unplug("jack_midiseq seq 9000 0 67 8999", 2, between) + RATE / 4);
    play_stop(player);

    const Sound sound = read_sound("a.wav");
    sf_count_t frame = 0;
    for (int key = 60; key <= 67; key += 7) {
        frame = next_sound(sound, frame);
        ck_assert_double_eq_tol(key_at(sound, frame + PERIOD), key, 0.1);
        while (sound_peak(sound, frame, frame + PERIOD) > 0)
            frame += PERIOD;
    }
    ck_assert_int_eq(next_sound(sound, frame), sound.info.frames);
}
END_TEST

// Pitch is measured from an onset, as a strike within the window would drown it.
static sf_count_t last_whole_note(Sound sound)
{
    sf_count_t last = 0;
    for (sf_count_t frame = next_sound(sound, 0); frame + RATE / 8 < sound.info.frames;
         frame = next_sound(sound, frame)) {
        last = frame;
        while (frame + PERIOD <= sound.info.frames && sound_peak(sound, frame, frame + PERIOD) > 0)
            frame += PERIOD;
    }
    return last;
}

START_TEST(saving_the_preset_changes_the_sound_unless_it_is_broken)
{
    jack_start(PERIOD);
    const pid_t sequencer = jack_client("jack_midiseq seq 12000 0 60 6000");
    const pid_t player = play_start(PLAY "low.yaml -o a.wav");
    await_message("listening to MIDI port", 1);
    write_text("low.yaml", "format: [\n");
    await_message("keeping the old sound: low.yaml:", 1);
    sf_count_t onset = await_sound(0, RATE / 8);
    onset = await_sound(await_silence(onset), RATE / 8);
    ck_assert_int_eq(rename("high.yaml", "low.yaml"), 0);
    await_message("reloaded low.yaml", 1);
    for (int i = 0; i < MOST_OLD_NOTES && fabs(key_at(await_recording(onset + RATE / 8), onset) - 72) > 0.5;
         i++)
        onset = await_sound(await_silence(onset), RATE / 8);
    await_sound(await_silence(onset), RATE / 8);
    play_stop(player);
    end_process(sequencer);

    const Sound sound = read_sound("a.wav");
    ck_assert_double_eq_tol(key_at(sound, next_sound(sound, 0)), 60, 0.5);
    ck_assert_double_eq_tol(key_at(sound, last_whole_note(sound)), 72, 0.5);
}
END_TEST

// One that is killed comes first, so that the next of its name tidies up after it. One that is stopped stays
// connected, and never answers.
static const int ENDS[] = {SIGKILL, SIGTERM, SIGSTOP};

START_TEST(a_server_that_goes_ends_it_with_a_message_and_the_recording_is_kept)
{
    const pid_t server = jack_start(PERIOD);
    const pid_t player = play_start(PLAY "low.yaml --note 60:100:0:600 -o a.wav");
    await_recording(RATE / 4);
    kill(server, ENDS[_i]);
    const Outcome outcome = program_wait(player);
    ck_assert_msg(outcome.status == 1, "status %d: %.2000s", outcome.status, outcome.err);
    ASSERT_CONTAINS(outcome.err, "the audio device system has gone\n");
    ck_assert_int_lt(next_sound(read_sound("a.wav"), 0), PERIOD);
}
END_TEST

START_TEST(ctrl_c_finishes_the_recording_even_if_the_server_hangs)
{
    const pid_t server = jack_start(PERIOD);
    const pid_t player = play_start(PLAY "low.yaml --note 60:100:0:600 -o a.wav");
    await_recording(RATE / 4);
    if (_i)
        kill(server, SIGSTOP);
    ASSERT_CONTAINS(play_stop(player).err, "into a.wav: 1 note");
    ck_assert_int_lt(next_sound(read_sound("a.wav"), 0), PERIOD);
}
END_TEST

START_TEST(a_killed_recording_can_be_played_and_spares_the_old_file)
{
    write_text("a.flac", "old");
    jack_start(PERIOD);
    const pid_t player = play_start(PLAY "low.yaml --note 60:100:0:600 -o a.flac");
    await_recording(RATE / 2);
    const int n_files = count_files();
    kill(player, SIGKILL);
    ck_assert_int_eq(program_wait(player).status, 128 + SIGKILL);
    const Sound sound = read_sound("a.partial.wav");
    ck_assert_double_eq_tol(key_at(sound, next_sound(sound, 0)), 60, 0.5);
    ck_assert_str_eq(read_bytes("a.flac", NULL), "old");
    ck_assert(count_files() == n_files && access(".tautwave.tmp", F_OK) != 0);
}
END_TEST

START_TEST(a_disk_that_fills_keeps_the_recording_until_then)
{
    write_text("a.wav", "old");
    jack_start(PERIOD);
    const pid_t player = play_start(PLAY "low.yaml --note 60:100:0:600 -o a.wav");
    await_recording(RATE / 2);
    const rlim_t most = 8 * RATE + 3;  // Within a frame.
    ck_assert_int_eq(prlimit(player, RLIMIT_FSIZE, &(struct rlimit){most, most}, NULL), 0);
    await_message("playing on without the file", 1);
    kill(player, SIGTERM);
    const Outcome outcome = program_wait(player);
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "File too large; the recording until then is kept in a.partial.wav");
    const Sound sound = read_sound("a.partial.wav");
    ck_assert_int_gt(sound.info.frames, RATE / 3);
    ck_assert_double_eq_tol(key_at(sound, next_sound(sound, 0)), 60, 0.5);
    ck_assert_str_eq(read_bytes("a.wav", NULL), "old");
}
END_TEST

// For longer than a device may be silent. On one thread no block can be late, so the recording has no gap.
START_TEST(a_suspended_song_goes_on_where_it_was)
{
    jack_start(PERIOD);
    const char *song = "low.yaml --note 60:100:0:600 --seconds 1";
    char arguments[256];
    snprintf(arguments, sizeof arguments, PLAY "%s -o a.wav", song);
    const pid_t player = play_start(arguments);
    await_recording(1);
    kill(player, SIGSTOP);
    sleep(4);
    kill(player, SIGCONT);
    const Outcome outcome = program_wait(player);
    ck_assert_msg(outcome.status == 0, "%.2000s", outcome.err);
    jack_settle();
    succeed(PLAY "%s -o b.wav", song);
    ck_assert(same_bytes("a.wav", "b.wav"));
}
END_TEST

START_TEST(what_is_hopeless_is_refused_and_if_forced_still_ends_at_ctrl_c)
{
    write_text("huge.yaml", "format: 1\n"
                            "bodies: {head: {type: membrane, size: [1, 1], pitch: 5, cells: [2048, 2048]}}\n"
                            "exciters: {stick: {type: mallet, body: head, at: [0.37, 0.43]}}\n"
                            "pickups: {out: {body: head, at: [0.4, 0.4]}}\n");
    jack_start(PERIOD);
    assert_refused(program_wait(program_start("play huge.yaml --backend cpu --threads 1", NULL)), 1,
                   "shrink body 'head'");
    jack_settle();
    const pid_t player = play_start(PLAY "huge.yaml --block 4096 --threads 2 --note 60 -o a.wav");
    await_recording(RATE / 4);
    kill(player, SIGINT);
    ASSERT_CONTAINS(program_wait(player).err, "a.wav");
    ck_assert_int_gt(read_sound("a.wav").info.frames, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("play_jack_faults");
    TCase *tests = jack_case(suite, "faults");
    tcase_add_test(tests, what_is_named_wrongly_gets_one_line_and_nothing_is_lost);
    tcase_add_test(tests, an_osc_port_that_is_taken_is_refused);
    tcase_add_test(tests, a_listed_number_chooses_that_port_alone);
    tcase_add_test(tests, an_unplugged_port_releases_its_notes_and_is_picked_up_again);
    tcase_add_loop_test(tests, a_server_that_goes_ends_it_with_a_message_and_the_recording_is_kept, 0,
                        COUNT(ENDS));
    tcase_add_loop_test(tests, ctrl_c_finishes_the_recording_even_if_the_server_hangs, 0, 2);
    tcase_add_test(tests, saving_the_preset_changes_the_sound_unless_it_is_broken);
    tcase_add_test(tests, what_is_hopeless_is_refused_and_if_forced_still_ends_at_ctrl_c);
    TCase *recordings = jack_case(suite, "recordings");
    tcase_add_test(recordings, a_killed_recording_can_be_played_and_spares_the_old_file);
    tcase_add_test(recordings, a_disk_that_fills_keeps_the_recording_until_then);
    tcase_add_test(recordings, a_suspended_song_goes_on_where_it_was);
    return suite;
}
