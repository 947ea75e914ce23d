#include "audio_io/audio_stream.h"

#include "audio_io/drivers.h"
#include "audio_io/jack_period.h"
#include "base/clock.h"
#include "base/error.h"

#include <math.h>
#include <pa_linux_alsa.h>
#include <portaudio.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#pragma weak PaAlsa_EnableRealtimeScheduling  // PortAudio may have been built without ALSA.

enum {
    N_BURSTS = 12,
    SILENT_SECONDS = 3,  // Without a callback, after which the device counts as gone.
};

static const double POLL_S = 0.002;
static const double LONGEST_CHECK_S = 0.2;  // Of a longer gap, the process itself may have been stopped.
static const double LONGEST_LATENCY_S = 60;
static const double MOST_CENTS = 1;  // By which a device's rate may be off.

// The lengths of the first runs of back-to-back callbacks. The audio thread writes it.
typedef struct Rhythm {
    double previous_s;
    int n_frames;  // Of the run in progress.
    int bursts[N_BURSTS];
    atomic_int n_bursts;  // Publishes them.
} Rhythm;

struct TwAudioStream {
    TwAudioConfig config;
    PaStream *handle;
    TwJackPeriod *jack;  // May be NULL.
    int fixed_period;
    TwAudioTiming timing;
    Rhythm rhythm;
    _Atomic(TwAudioCallback *) callback;
    void *user;
    atomic_bool is_inside;  // Set before `callback` is read, so that whoever clears that can wait.
    _Atomic uint64_t n_calls, n_xruns;
    uint64_t n_calls_seen;
    double checked_s, silent_s;
    bool is_lost, is_closed;
    float stereo[2 * TW_MAX_BLOCK];  // For a device with one channel.
};

static void follow_rhythm(TwAudioStream *stream, int n_frames, double now_s)
{
    Rhythm *rhythm = &stream->rhythm;
    const int n_bursts = atomic_load(&rhythm->n_bursts);
    if (n_bursts == N_BURSTS)
        return;
    const bool has_paused = (now_s - rhythm->previous_s) * stream->config.rate > 0.25 * n_frames;
    if (rhythm->n_frames > 0 && (has_paused || rhythm->n_frames + n_frames > TW_MAX_BLOCK)) {
        rhythm->bursts[n_bursts] = rhythm->n_frames;
        rhythm->n_frames = 0;
        atomic_store(&rhythm->n_bursts, n_bursts + 1);
    }
    rhythm->n_frames += n_frames;
    rhythm->previous_s = now_s;
}

static int on_block(const void *input, void *output, unsigned long n_frames,
                    const PaStreamCallbackTimeInfo *time, PaStreamCallbackFlags flags, void *user)
{
    (void)time;
    TwAudioStream *stream = user;
    const double now_s = tw_clock_seconds();
    const bool is_mono = stream->config.output.n_outputs == 1;
    float *stereo = is_mono ? stream->stereo : output;
    atomic_store(&stream->is_inside, true);
    TwAudioCallback *callback = atomic_load(&stream->callback);
    if (callback) {
        callback(stream->user, input, stereo, n_frames, now_s);
        stream->n_xruns += (flags & (paOutputUnderflow | paInputOverflow | paInputUnderflow)) != 0;
    } else {
        memset(stereo, 0, 2 * n_frames * sizeof *stereo);
        follow_rhythm(stream, (int)n_frames, now_s);
    }
    atomic_store(&stream->is_inside, false);
    for (size_t i = 0; is_mono && i < n_frames; i++)
        ((float *)output)[i] = 0.5f * (stereo[2 * i] + stereo[2 * i + 1]);
    stream->n_calls++;
    return paContinue;
}

// The device's own idea of a low latency, but from two to three blocks: a small block asks for a short delay.
static PaStreamParameters parameters_for(const TwAudioConfig *config, int device, int n_channels)
{
    const double block_s = (double)config->block / config->rate;
    const double low_s = Pa_GetDeviceInfo(config->output.number)->defaultLowOutputLatency;
    const double latency_s = fmin(fmax(low_s, 2 * block_s), 3 * block_s);
    return (PaStreamParameters){device, n_channels, paFloat32, latency_s, NULL};
}

// As it was asked for, if PortAudio does not tell.
static PaStreamInfo info_of(const TwAudioStream *stream)
{
    const PaStreamInfo *info = Pa_GetStreamInfo(stream->handle);
    return info ? *info : (PaStreamInfo){.sampleRate = stream->config.rate};
}

// ALSA opens a device at any rate within 1% of the one asked for, and a JACK server may change its own.
static bool is_in_tune(const TwAudioStream *stream)
{
    return fabs(1200 * log2(info_of(stream).sampleRate / stream->config.rate)) <= MOST_CENTS;
}

static PaError start(TwAudioStream *stream)
{
    const TwAudioConfig *config = &stream->config;
    const PaStreamParameters input = parameters_for(config, tw_audio_input_for(config->output).number,
                                                    config->n_inputs),
                             output = parameters_for(config, config->output.number,
                                                     config->output.n_outputs == 1 ? 1 : 2);
    PaStream *handle;
    const PaError code = Pa_OpenStream(&handle, config->n_inputs ? &input : NULL, &output, config->rate,
                                       (unsigned long)config->block, paNoFlag, on_block, stream);
    if (code)
        return code;
    stream->handle = handle;
    if (!is_in_tune(stream))
        return paInvalidSampleRate;
    if (PaAlsa_EnableRealtimeScheduling &&
        Pa_GetHostApiInfo(Pa_GetDeviceInfo(output.device)->hostApi)->type == paALSA)
        PaAlsa_EnableRealtimeScheduling(handle, 1);
    return Pa_StartStream(handle);
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

// On JACK, PortAudio subtracts the period from a port's latency without a sign, so a short one claims a day.
static int latency_frames(const TwAudioStream *stream, double claimed_s, int period)
{
    return claimed_s < LONGEST_LATENCY_S ? (int)lround(fmax(period, claimed_s * stream->config.rate))
                                         : period;
}

static void set_timing(TwAudioStream *stream, int n_frames)
{
    const int block = stream->config.block, period = (n_frames + block - 1) / block * block;
    const PaStreamInfo info = info_of(stream);
    stream->timing = (TwAudioTiming){
        .period = period,
        .output_latency = latency_frames(stream, info.outputLatency, period),
        .input_latency = stream->config.n_inputs ? latency_frames(stream, info.inputLatency, period) : 0,
    };
}

// The upper quartile: a busy machine splits some bursts and joins others.
static TwStatus measure_timing(TwAudioStream *stream, TwError *error)
{
    while (atomic_load(&stream->rhythm.n_bursts) < N_BURSTS) {
        if (tw_audio_stream_check(stream, error))
            return TW_DEVICE_FAILED;
        tw_clock_sleep(POLL_S);
    }
    qsort(stream->rhythm.bursts, N_BURSTS, sizeof *stream->rhythm.bursts, ascending);
    set_timing(stream, stream->rhythm.bursts[3 * N_BURSTS / 4 - 1]);
    return TW_OK;
}

int tw_audio_fixed_period(TwAudioDevice device)
{
    TwJackPeriod *jack = tw_jack_period_open(device);
    const int period = tw_jack_period_frames(jack);
    tw_jack_period_close(jack);
    return period;
}

int tw_audio_stream_new_period(TwAudioStream *stream)
{
    const int period = tw_jack_period_frames(stream->jack);
    if (period == stream->fixed_period)
        return 0;
    stream->fixed_period = period;
    set_timing(stream, period);
    return period;
}

TwStatus tw_audio_stream_new(const TwAudioConfig *config, TwAudioStream **stream, TwError *error)
{
    *stream = calloc(1, sizeof **stream);
    if (!*stream)
        return TW_OUT_OF_MEMORY(error);
    (*stream)->config = *config;
    const int saved = tw_drivers_hush();
    const PaError code = start(*stream);
    tw_drivers_unhush(saved);
    if (code == paInvalidSampleRate)
        return TW_FAIL(error, TW_NO_DEVICE, "the audio device %s cannot play at %d Hz; its own rate is %d",
                       config->output.name, config->rate, config->output.rate);
    if (code)
        return TW_FAIL(error, TW_NO_DEVICE, "cannot open the audio device %s: %s", config->output.name,
                       tw_audio_error_text(code));
    (*stream)->jack = tw_jack_period_open(config->output);
    return tw_audio_stream_new_period(*stream) ? TW_OK : measure_timing(*stream, error);
}

TwAudioTiming tw_audio_stream_timing(const TwAudioStream *stream)
{
    return stream->timing;
}

void tw_audio_stream_attach(TwAudioStream *stream, TwAudioCallback *callback, void *user)
{
    stream->user = user;
    atomic_store(&stream->callback, callback);
}

// JACK cancels the thread of a client whose server has gone, but never inside the callback, which has no
// cancellation point.
void tw_audio_stream_detach(TwAudioStream *stream)
{
    if (!stream)
        return;
    atomic_store(&stream->callback, NULL);
    while (atomic_load(&stream->is_inside))
        tw_clock_sleep(POLL_S);
}

TwStatus tw_audio_stream_check(TwAudioStream *stream, TwError *error)
{
    const double now_s = tw_clock_seconds();
    const uint64_t n_calls = stream->n_calls;
    const bool is_alive = n_calls != stream->n_calls_seen || atomic_load(&stream->is_inside);
    stream->silent_s = is_alive ? 0 : stream->silent_s + fmin(now_s - stream->checked_s, LONGEST_CHECK_S);
    stream->checked_s = now_s;
    stream->n_calls_seen = n_calls;
    stream->is_lost |= Pa_IsStreamActive(stream->handle) != 1 || stream->silent_s > SILENT_SECONDS;
    if (stream->is_lost)
        return TW_FAIL(error, TW_DEVICE_FAILED, "the audio device %s has gone", stream->config.output.name);
    if (!is_in_tune(stream))
        return TW_FAIL(error, TW_DEVICE_FAILED, "the audio device %s has changed from %d Hz to %.0f",
                       stream->config.output.name, stream->config.rate, info_of(stream).sampleRate);
    return TW_OK;
}

uint64_t tw_audio_stream_xruns(const TwAudioStream *stream)
{
    return stream->n_xruns;
}

static void *close_handle(void *user)
{
    TwAudioStream *stream = user;
    Pa_StopStream(stream->handle);
    stream->is_closed = Pa_CloseStream(stream->handle) == paNoError;
    tw_jack_period_close(stream->jack);
    return NULL;
}

// A stream that did not close stays allocated: the device may yet wake and call.
bool tw_audio_stream_free(TwAudioStream *stream)
{
    tw_audio_stream_detach(stream);
    if (stream && stream->handle &&
        (stream->is_lost || !tw_drivers_close(close_handle, stream) || !stream->is_closed))
        return false;
    free(stream);
    return true;
}
