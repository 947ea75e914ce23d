// The rings of `play` between real threads, for ThreadSanitizer to watch.
#include "host/common/choose.h"
#include "tests/play/booth.h"

#include <pthread.h>
#include <sched.h>

enum {
    N_ITEMS = 20000,
    N_SWAPS = 12,
};

__typeof__(choose_cpu_fallback) __wrap_choose_cpu_fallback;

// Every saved preset holds, however slow the machine.
TwStatus __wrap_choose_cpu_fallback(const ChoiceRequest *request, Choice *choice, TwError *error)
{
    (void)error;
    *choice = (Choice){.config = request->config, .holds = true};
    return TW_OK;
}

static pthread_t start(void *(*run)(void *), void *object)
{
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, run, object), 0);
    return thread;
}

static void *count_up(void *fifo)
{
    for (uint32_t next = 0; next < N_ITEMS;) {
        const uint32_t run[] = {next, next + 1, next + 2, next + 3, next + 4};
        next += (uint32_t)tw_fifo_write(fifo, run, 1 + next % COUNT(run));
    }
    return NULL;
}

// The capacity is prime, so that runs wrap at every place.
START_TEST(a_ring_delivers_everything_in_order)
{
    TwFifo fifo;
    ck_assert_int_eq(tw_fifo_init(&fifo, sizeof(uint32_t), 1021, NULL), TW_OK);
    const pthread_t producer = start(count_up, &fifo);
    uint32_t n_wrong = 0;
    for (uint32_t next = 0, run[7]; next < N_ITEMS;) {
        const uint32_t *oldest = tw_fifo_peek(&fifo);
        n_wrong += oldest && *oldest != next;
        for (size_t n = tw_fifo_read(&fifo, run, COUNT(run)), i = 0; i < n; i++)
            n_wrong += run[i] != next++;
    }
    pthread_join(producer, NULL);
    ck_assert_uint_eq(n_wrong, 0);
    tw_fifo_clear(&fifo);
}
END_TEST

static atomic_bool is_strummed;

static void *strum(void *source)
{
    for (int i = 0; i < N_ITEMS; i++) {
        source_send(source,
                    (Arrival){.event = {0, i / 3 % 2 ? NOTE_OFF : NOTE_ON, (uint8_t)(60 + i % 3), 90}});
        if (i % (2 * SOURCE_EVENTS) == 0)
            sched_yield();
    }
    for (uint8_t key = 60; key < 63; key++)
        source_send(source, (Arrival){.event = {0, NOTE_OFF, key, 0}});
    is_strummed = true;
    return NULL;
}

START_TEST(a_flood_leaves_no_key_down)
{
    Inbox *inbox = inbox_new();
    FrameClock clock = frame_clock(RATE);
    frame_clock_observe(&clock, 1, BLOCK, PERIOD);
    const pthread_t producer = start(strum, &inbox->sources[SOURCE_OSC]);
    Held held = {0};
    Arrival taken[16];
    size_t n_taken = 0, n_ever = 0;
    for (bool is_over = false; !is_over || n_taken > 0; n_ever += n_taken) {
        is_over = is_strummed;
        n_taken = inbox_take(inbox, &clock, 0, BLOCK, taken, COUNT(taken));
        for (size_t i = 0; i < n_taken; i++)
            held_follow(&held, taken[i].event);
    }
    pthread_join(producer, NULL);
    ck_assert_uint_ge(n_ever + inbox_dropped(inbox), N_ITEMS);
    ck_assert(!held_release(&held, &(TwEvent){0}));
    inbox_free(inbox);
}
END_TEST

static void *play_until_finished(void *user)
{
    Booth *booth = user;
    float stereo[2 * BLOCK];
    while (!booth->stage->is_finished) {
        booth_block(booth, stereo);
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    }
    return NULL;
}

START_TEST(engines_and_the_recording_change_hands)
{
    write_sound("in.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT, new_sound(8000, 1, 40000));
    Booth *booth = booth_new("low.yaml --program thru.yaml --input in.wav -o a.wav");
    const pthread_t audio = start(play_until_finished, booth);
    for (int i = 1; i <= N_SWAPS; i++) {
        if (i % 4 == 0)
            write_text("low.yaml", read_bytes(i % 8 ? "high.yaml" : "wire.yaml", NULL));
        booth_send(booth, SOURCE_KEYBOARD, (TwEvent){0, PROGRAM_CHANGE, (uint8_t)(i % 2), 0});
        booth_send(booth, SOURCE_KEYBOARD, (TwEvent){0, NOTE_ON, 72, 100});
        booth_reload(booth);
        while (booth->programs.announced != i % 2 && !programs_tend(&booth->programs, NULL, NULL))
            sched_yield();
    }
    booth->stage->is_stopping = true;
    pthread_join(audio, NULL);
    ck_assert_int_eq(tapes_finish(&booth->tapes, NULL), TW_OK);
    ck_assert_uint_eq(booth->tapes.n_recorded, (uint64_t)read_sound("a.wav").info.frames);
    ck_assert_str_eq(booth->programs.programs[0].patch->title, "High");
    programs_clear(&booth->programs);
    ck_assert_uint_eq(booth->programs.totals.engine.notes, N_SWAPS);
    booth_free(booth);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("threads_play");
    TCase *tests = play_case(suite, "threads");
    tcase_add_test(tests, a_ring_delivers_everything_in_order);
    tcase_add_test(tests, a_flood_leaves_no_key_down);
    tcase_add_test(tests, engines_and_the_recording_change_hands);
    return suite;
}
