// The audio devices that PortAudio finds. Every function is [setup], between the start and the stop.
#pragma once

#include "tautwave.h"

typedef struct TwAudioDevice {
    int number;
    const char *name, *api;  // They live until the stop.
    int n_inputs, n_outputs;
    int rate;  // The one that it prefers.
    bool is_default;
} TwAudioDevice;

// For the code that PortAudio has just returned: the driver's own words, if it has any.
const char *tw_audio_error_text(int code);

TwStatus tw_audio_devices_start(TwError *error);

// Only once every stream has closed. It does not hang on a server that has gone.
void tw_audio_devices_stop(void);

int tw_audio_device_count(void);

// `number` is below the count.
TwAudioDevice tw_audio_device(int number);

// The output with that number, name or part of a name, in any case; the default if `wanted` is NULL.
TwStatus tw_audio_find_output(const char *wanted, TwAudioDevice *device, TwError *error);

// What to record from beside an output: the same device, or else the default input of its API. It has no
// inputs if there is none.
TwAudioDevice tw_audio_input_for(TwAudioDevice output);
