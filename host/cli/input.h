// What the `input` exciters hear when nobody plays live: a file, or a signal made here.
#pragma once

#include "audio_io/sound_reader.h"

typedef enum InputKind {
    INPUT_NONE,
    INPUT_FILE,
    INPUT_IMPULSE,  // One sample of 1.0.
    INPUT_NOISE,    // White, without end, and the same each time.
} InputKind;

// All zeros is no input; any kind but a file needs only `kind`.
typedef struct Input {
    InputKind kind;
    TwSoundReader *reader;
    uint32_t noise;
    uint64_t n_frames;  // Given so far, without the silence after the end.
    bool ended;
} Input;

TwStatus input_open_file(Input *input, const char *path, int rate, TwError *error);

void input_close(Input *input);

int input_channels(const Input *input);

// The length, as far as it is known beforehand; otherwise 0.
uint64_t input_expected_frames(const Input *input);

// Fills all n_frames, with silence after the end.
TwStatus input_read(Input *input, float *samples, size_t n_frames, TwError *error);
