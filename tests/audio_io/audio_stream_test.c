// What PortAudio may answer, with this file in its place.
#include "audio_io/audio_stream.h"
#include "tests/support/opened_stream.h"
#include "tests/support/scratch.h"

enum {
    RATE = 48000,
    BLOCK = TW_MAX_BLOCK,  // Each call is a burst of its own.
};

// The first API has only a microphone, as ALSA has while JACK holds the sound card.
static const PaHostApiInfo APIS[] = {{.name = "First", .defaultOutputDevice = paNoDevice},
                                     {.name = "Second", .defaultOutputDevice = 1}};
static const PaDeviceInfo DEVICES[] = {{.name = "microphone", .maxInputChannels = 1},
                                       {.name = "speakers", .hostApi = 1, .maxOutputChannels = 2}};

static PaStreamInfo info = {.sampleRate = RATE};
static bool has_info = true;
static PaError start_error, close_error;
PaStream *const opened_stream = &info;

PaHostApiIndex Pa_GetHostApiCount(void)
{
    return COUNT(APIS);
}

const PaHostApiInfo *Pa_GetHostApiInfo(PaHostApiIndex hostApi)
{
    return &APIS[hostApi];
}

PaDeviceIndex Pa_GetDeviceCount(void)
{
    return COUNT(DEVICES);
}

const PaDeviceInfo *Pa_GetDeviceInfo(PaDeviceIndex device)
{
    return &DEVICES[device];
}

PaDeviceIndex Pa_GetDefaultOutputDevice(void)
{
    return APIS[0].defaultOutputDevice;
}

const PaHostErrorInfo *Pa_GetLastHostErrorInfo(void)
{
    static const PaHostErrorInfo last = {.errorText = "Device or resource busy"};
    return &last;
}

PaError Pa_StartStream(PaStream *stream)
{
    static float output[2 * BLOCK];
    for (int i = 0; stream && i < 16; i++)
        callback(NULL, output, BLOCK, NULL, 0, callback_user);
    return start_error;
}

const PaStreamInfo *Pa_GetStreamInfo(PaStream *stream)
{
    return has_info ? stream : NULL;
}

PaError Pa_IsStreamActive(PaStream *stream)
{
    return stream != NULL;
}

PaError Pa_StopStream(PaStream *stream)
{
    return stream ? paNoError : paBadStreamPtr;
}

PaError Pa_CloseStream(PaStream *stream)
{
    return stream ? close_error : paBadStreamPtr;
}

static TwAudioStream *opened;
static TwError error;

static TwStatus open_speakers(void)
{
    return tw_audio_stream_new(&(TwAudioConfig){tw_audio_device(1), 0, RATE, BLOCK}, &opened, &error);
}

static void close_speakers(void)
{
    close_error = paNoError;
    ck_assert(tw_audio_stream_free(opened));
}

START_TEST(the_default_output_may_belong_to_a_later_api)
{
    TwAudioDevice device;
    ck_assert_int_eq(tw_audio_find_output(NULL, &device, NULL), TW_OK);
    ck_assert(device.number == 1 && device.is_default);
}
END_TEST

// Loops: a true one, one that has wrapped below zero, and none.
START_TEST(a_latency_that_cannot_be_counts_as_a_period)
{
    info.outputLatency = (_i == 0 ? 3.0 * BLOCK : 0U - BLOCK) / RATE;
    has_info = _i < 2;
    ck_assert_int_eq(open_speakers(), TW_OK);
    ck_assert_int_eq(tw_audio_stream_timing(opened).output_latency, _i == 0 ? 3 * BLOCK : BLOCK);
}
END_TEST

START_TEST(a_rate_that_would_detune_is_refused)
{
    info.sampleRate = 1.005 * RATE;
    ck_assert_int_eq(open_speakers(), TW_NO_DEVICE);
    ASSERT_CONTAINS(error.message, "cannot play at 48000 Hz");
}
END_TEST

START_TEST(a_rate_may_be_inexact_but_may_not_change)
{
    info.sampleRate = RATE - 5;
    ck_assert(!open_speakers() && !tw_audio_stream_check(opened, NULL));
    info.sampleRate = 44100;
    ck_assert_int_eq(tw_audio_stream_check(opened, &error), TW_DEVICE_FAILED);
    ASSERT_CONTAINS(error.message, "from 48000 Hz to 44100");
}
END_TEST

START_TEST(a_drivers_failure_is_told_in_its_own_words)
{
    start_error = paUnanticipatedHostError;
    ck_assert_int_eq(open_speakers(), TW_NO_DEVICE);
    ASSERT_CONTAINS(error.message, "speakers: Device or resource busy");
}
END_TEST

START_TEST(a_stream_that_does_not_close_stays)
{
    close_error = paTimedOut;
    ck_assert(!open_speakers() && !tw_audio_stream_free(opened));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = plain_suite("audio_stream", &tests);
    tcase_add_checked_fixture(tests, NULL, close_speakers);
    tcase_add_test(tests, the_default_output_may_belong_to_a_later_api);
    tcase_add_loop_test(tests, a_latency_that_cannot_be_counts_as_a_period, 0, 3);
    tcase_add_test(tests, a_rate_that_would_detune_is_refused);
    tcase_add_test(tests, a_rate_may_be_inexact_but_may_not_change);
    tcase_add_test(tests, a_drivers_failure_is_told_in_its_own_words);
    tcase_add_test(tests, a_stream_that_does_not_close_stays);
    return suite;
}
