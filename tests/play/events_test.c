// When live events are played, and what becomes of them when their source fails.
#include "tests/play/booth.h"

#include <math.h>

enum {
    N_PERIODS = 1000,
    SETTLED = 60,  // Periods: the clock's first two windows, and a little more.
    SLACK = 2 * PERIOD,
};

static const TwEvent ON = {0, NOTE_ON, 60, 100}, OFF = {0, NOTE_OFF, 60, 0},
                     PEDAL = {0, CONTROL_CHANGE, SUSTAIN, 127};

typedef struct Device {
    double speed;      // Of its clock, over the computer's.
    double dropout_s;  // Lost half way.
} Device;

static const Device DEVICES[] = {{1, 0}, {1.0001, 0}, {0.9999, 0}, {1, 0.005}, {1, 0.03}};

// The frames by which the one event that arrives in the period before `index` is played late. The device
// calls four times back to back, up to 4 ms late, and on time once in seven periods.
static double delay_in_period(Inbox *inbox, FrameClock *clock, Device device, int index)
{
    const double period_s = PERIOD / (RATE * device.speed), place = fmod(index * 0.618, 0.9) + 0.05;
    const double due_s = 100 + index * period_s + (index >= N_PERIODS / 2 ? device.dropout_s : 0);
    source_send(&inbox->sources[SOURCE_OSC],
                (Arrival){.time_s = due_s - (1 - place) * period_s, .event = ON});
    double delay = NAN;
    for (int start = 0; start < PERIOD; start += BLOCK) {
        const uint64_t frame = (uint64_t)index * PERIOD + (uint64_t)start;
        frame_clock_observe(clock, due_s + 0.004 * (index * 3 % 7) / 6, frame + BLOCK, SLACK);
        Arrival taken[2 * SETTLED];
        const size_t n_taken = inbox_take(inbox, clock, frame, BLOCK, taken, COUNT(taken));
        if (n_taken > 0)
            delay = start + (int)taken[n_taken - 1].event.frame + (1 - place) * PERIOD;
    }
    return delay;
}

// Against a slow clock, the map trails by a few windows' drift: 1.2 frames each.
START_TEST(events_sound_one_period_after_they_arrive)
{
    Inbox *inbox = inbox_new();
    FrameClock clock = frame_clock(RATE);
    for (int i = 0; i < N_PERIODS; i++) {
        const double delay = delay_in_period(inbox, &clock, DEVICES[_i], i);
        if (i % (N_PERIODS / 2) > SETTLED)
            ck_assert_double_eq_tol(delay, PERIOD, 8);
    }
    inbox_free(inbox);
}
END_TEST

// Until the next call that is on time, they are off by as much as a call is late.
START_TEST(a_dropout_holds_up_no_later_event)
{
    Inbox *inbox = inbox_new();
    FrameClock clock = frame_clock(RATE);
    for (int i = 0; i < N_PERIODS; i++)
        ck_assert_double_eq_tol(delay_in_period(inbox, &clock, (Device){1, _i ? 2 : 0.03}, i), PERIOD,
                                0.004 * RATE + 2);
    inbox_free(inbox);
}
END_TEST

START_TEST(sources_are_merged_in_order_of_arrival)
{
    Inbox *inbox = inbox_new();
    FrameClock clock = frame_clock(RATE);
    frame_clock_observe(&clock, (double)BLOCK / RATE, BLOCK, SLACK);
    const int frames[] = {5, 40, 41, 90, 127, 128}, sources[] = {2, 0, 2, 1, 0, 1};
    for (int i = 0; i < COUNT(frames); i++)
        source_send(&inbox->sources[sources[i]], (Arrival){.time_s = (frames[i] + 0.5) / RATE, .event = ON});
    Arrival taken[COUNT(frames)];
    ck_assert_uint_eq(inbox_take(inbox, &clock, 0, BLOCK, taken, COUNT(taken)), 5);
    for (int i = 0; i < 5; i++)
        ck_assert_int_eq(taken[i].event.frame, frames[i]);
    inbox_free(inbox);
}
END_TEST

static int voices_later(Booth *booth)
{
    booth_play(booth, 60);
    return booth->stage->meters.voices;
}

START_TEST(an_overflow_loses_no_note_off)
{
    Booth *booth = booth_new("low.yaml");
    booth_send(booth, SOURCE_OSC, ON);
    booth_send(booth, SOURCE_OSC, PEDAL);
    ck_assert_int_eq(voices_later(booth), 1);
    for (int i = 0; i < SOURCE_EVENTS; i++)
        booth_send(booth, SOURCE_OSC, (TwEvent){0, CONTROL_CHANGE, 1, 0});
    booth_send(booth, SOURCE_OSC, OFF);
    ck_assert_uint_eq(inbox_dropped(booth->inbox), 1);
    ck_assert_int_eq(voices_later(booth), 0);
    booth_send(booth, SOURCE_OSC, ON);
    ck_assert_int_eq(voices_later(booth), 1);
    booth_free(booth);
}
END_TEST

START_TEST(a_source_that_goes_releases_only_its_own_notes)
{
    Booth *booth = booth_new("low.yaml");
    booth_send(booth, SOURCE_KEYBOARD, (TwEvent){0, NOTE_ON, 64, 100});
    booth_send(booth, SOURCE_FIRST_PORT, PEDAL);
    booth_send(booth, SOURCE_FIRST_PORT, ON);
    ck_assert_int_eq(voices_later(booth), 2);
    source_release(&booth->inbox->sources[SOURCE_FIRST_PORT]);
    ck_assert_int_eq(voices_later(booth), 1);
    ck_assert_double_eq_tol(key_at(booth_play(booth, 40), 0), 64, 0.05);
    booth_free(booth);
}
END_TEST

START_TEST(stopping_fades_the_sound_out)
{
    Booth *booth = booth_new("thru.yaml");
    booth->input = 0.5f;
    booth_play(booth, 2);
    booth->stage->is_stopping = true;
    const Sound sound = booth_play(booth, 6);
    ck_assert_float_eq(sound.samples[0], 0.5f);
    ck_assert_float_lt(largest_step(sound, 0, sound.info.frames), 0.002f);  // A half cosine over 480 frames.
    ck_assert_int_eq(next_sound(sound, 480), sound.info.frames);
    ck_assert(booth->stage->is_finished);
    booth_free(booth);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("play_events");
    TCase *tests = play_case(suite, "events");
    tcase_add_loop_test(tests, events_sound_one_period_after_they_arrive, 0, COUNT(DEVICES));
    tcase_add_loop_test(tests, a_dropout_holds_up_no_later_event, 0, 2);
    tcase_add_test(tests, sources_are_merged_in_order_of_arrival);
    tcase_add_test(tests, an_overflow_loses_no_note_off);
    tcase_add_test(tests, a_source_that_goes_releases_only_its_own_notes);
    tcase_add_test(tests, stopping_fades_the_sound_out);
    return suite;
}
