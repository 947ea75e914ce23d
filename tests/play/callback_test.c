// The function that PortAudio really calls, with this file in PortAudio's place.
#include "audio_io/audio_stream.h"
#include "tests/play/booth.h"
#include "tests/support/opened_stream.h"
#include "tests/support/watch.h"

#include <unistd.h>

PaStream *const opened_stream = NULL;  // So nothing is closed.

const PaDeviceInfo *Pa_GetDeviceInfo(PaDeviceIndex device)
{
    (void)device;
    static const PaDeviceInfo info = {0};
    return &info;
}

const PaHostApiInfo *Pa_GetHostApiInfo(PaHostApiIndex hostApi)
{
    (void)hostApi;
    static const PaHostApiInfo info = {.defaultInputDevice = paNoDevice};
    return &info;
}

const PaStreamInfo *Pa_GetStreamInfo(PaStream *stream)
{
    (void)stream;
    static const PaStreamInfo info = {.sampleRate = RATE};
    return &info;
}

static void call(float *output, PaStreamCallbackFlags flags)
{
    static const float input[BLOCK] = {0.25f};
    callback(input, output, BLOCK, NULL, flags, callback_user);
}

// Enough calls for any rhythm to be measured.
PaError Pa_StartStream(PaStream *stream)
{
    (void)stream;
    float output[2 * BLOCK];
    for (int i = 0; i < 16 * TW_MAX_BLOCK / BLOCK; i++)
        call(output, 0);
    return paNoError;
}

static TwAudioStream *open_stream(int n_outputs)
{
    const TwAudioConfig config = {.output.n_outputs = n_outputs, .n_inputs = 1, .rate = RATE, .block = BLOCK};
    TwAudioStream *stream;
    ck_assert_int_eq(tw_audio_stream_new(&config, &stream, NULL), TW_OK);
    return stream;
}

// Notes, a knob, an overflow, an unplugged port and a program change, and in the end the last fade.
static void disturb(Booth *booth, int round)
{
    booth_send(booth, SOURCE_FIRST_PORT, (TwEvent){0, NOTE_ON, (uint8_t)(60 + round), 100});
    booth_send(booth, SOURCE_KEYBOARD, (TwEvent){0, PROGRAM_CHANGE, (uint8_t)(round % 3), 0});
    for (int i = 0; i < (round == 1 ? 2 * SOURCE_EVENTS : 1); i++)
        booth_turn(booth, "ring", 0.1f * (float)round);
    source_release(&booth->inbox->sources[SOURCE_FIRST_PORT]);
    booth->stage->is_stopping = round == 5;
}

// The thread of the files is stopped first, since the watch on the heap sees every thread.
START_TEST(the_callback_neither_allocates_nor_locks_nor_blocks)
{
    write_sound("in.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT, new_sound(RATE, 1, 1000));
    Booth *booth =
        booth_new(_i ? "low.yaml --program thru.yaml --program high.yaml --note 50 --threads 2"
                     : "low.yaml --program thru.yaml --program high.yaml --note 50 --input in.wav -o a.wav");
    ck_assert_int_eq(tapes_finish(&booth->tapes, NULL), TW_OK);
    TwAudioStream *stream = open_stream(2);
    tw_audio_stream_attach(stream, stage_process, booth->stage);
    float output[2 * BLOCK];
    for (int round = 0; round < 6; round++) {
        disturb(booth, round);
        watch_start();
        for (int i = 0; i < 12; i++)
            call(output, i == 0 ? paOutputUnderflow : 0);
        ck_assert_int_eq(watch_stop(), 0);
        ck_assert_int_eq(programs_current(&booth->programs)->program, round % 3);
        ck_assert_int_eq(programs_tend(&booth->programs, NULL, NULL), TW_OK);
    }
    ck_assert(booth->stage->is_finished && inbox_dropped(booth->inbox) > 0);
    ck_assert_uint_eq(tw_audio_stream_xruns(stream), 6);
    tw_audio_stream_free(stream);
    booth_free(booth);
}
END_TEST

static void offend(void *user, const float *input, float *stereo, size_t n_frames, double now_s)
{
    (void)user, (void)input, (void)now_s;
    for (size_t i = 0; i < 2 * n_frames; i++)
        stereo[i] = i % 2 ? 0.5f : 0.25f;
    stereo[0] += (float)write(STDOUT_FILENO, "", 0);
}

START_TEST(the_watch_sees_a_callback_that_blocks_and_one_speaker_gets_both_sides)
{
    TwAudioStream *stream = open_stream(1);
    tw_audio_stream_attach(stream, offend, NULL);
    float output[BLOCK];
    watch_start();
    call(output, 0);
    ck_assert_int_eq(watch_stop(), 1);
    ck_assert_float_eq(output[BLOCK - 1], 0.375f);
    tw_audio_stream_free(stream);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("play_callback");
    TCase *tests = play_case(suite, "callback");
    tcase_add_loop_test(tests, the_callback_neither_allocates_nor_locks_nor_blocks, 0, 2);
    tcase_add_test(tests, the_watch_sees_a_callback_that_blocks_and_one_speaker_gets_both_sides);
    return suite;
}
