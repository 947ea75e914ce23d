// Sound to an audio device, and perhaps from one, in blocks of one size. Every function is [setup].
#pragma once

#include "audio_io/audio_devices.h"

typedef struct TwAudioStream TwAudioStream;

typedef struct TwAudioConfig {
    TwAudioDevice output;
    int n_inputs;  // Channels of tw_audio_input_for(output); may be 0.
    int rate, block;
} TwAudioConfig;

typedef struct TwAudioTiming {
    int period;  // The frames that the device asks for back to back, rounded up to whole blocks.
    // Frames from the callback to the output, and from the input to the callback. Each is at least the
    // period, whatever the device claims; the second is 0 without input.
    int output_latency, input_latency;
} TwAudioTiming;

// Fills `stereo`. `input` is NULL without input, and `now_s` is tw_clock_seconds(). [audio]
typedef void TwAudioCallback(void *user, const float *input, float *stereo, size_t n_frames, double now_s);

// The period that the device has whatever the block, as JACK's do; 0 if it follows the block.
int tw_audio_fixed_period(TwAudioDevice device);

// Starts the device on silence and, unless its period is fixed, listens to its rhythm for a dozen periods.
// The stream must be freed even after a failure.
TwStatus tw_audio_stream_new(const TwAudioConfig *config, TwAudioStream **stream, TwError *error);

TwAudioTiming tw_audio_stream_timing(const TwAudioStream *stream);

// The fixed period if it has changed since the last call, and the timing with it; otherwise 0.
int tw_audio_stream_new_period(TwAudioStream *stream);

// Once, from silence to the callback.
void tw_audio_stream_attach(TwAudioStream *stream, TwAudioCallback *callback, void *user);

// Back to silence. On return the callback has finished for good. Takes NULL too.
void tw_audio_stream_detach(TwAudioStream *stream);

// Fails if the device has stopped, has asked for nothing for some seconds, or has changed its rate. Call it
// often.
TwStatus tw_audio_stream_check(TwAudioStream *stream, TwError *error);

uint64_t tw_audio_stream_xruns(const TwAudioStream *stream);

// False if the device does not answer; PortAudio must then be left as it is. Takes NULL too.
bool tw_audio_stream_free(TwAudioStream *stream);
