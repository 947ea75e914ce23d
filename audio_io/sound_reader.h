// Streams a sound file at a chosen rate, in memory that does not depend on its length.
#pragma once

#include "tautwave.h"

typedef struct TwSoundReader TwSoundReader;

// Opens anything that libsndfile reads. Resampling adds no delay: frame 0 stays at time 0. [setup]
TwStatus tw_sound_reader_new(const char *path, int rate, TwSoundReader **reader, TwError *error);

// [setup]
void tw_sound_reader_free(TwSoundReader *reader);

// [any]
int tw_sound_reader_channels(const TwSoundReader *reader);

// The length at the chosen rate, as far as the header tells; 0 if it does not. [any]
uint64_t tw_sound_reader_expected_frames(const TwSoundReader *reader);

// Reads interleaved frames; fewer than n_frames only at the end. Non-finite samples become 0. [setup]
TwStatus tw_sound_reader_read(TwSoundReader *reader, float *samples, size_t n_frames, size_t *n_read,
                              TwError *error);
