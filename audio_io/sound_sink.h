// libsndfile writing into a staged file, with every failed write noticed: on its own it drops those that
// happen while it closes a file.
#pragma once

#include "audio_io/staged_file.h"

#include <sndfile.h>

// All zeros is a sink that was never opened. It must not move while open. Every function is [setup].
typedef struct TwSoundSink {
    TwStagedFile file;
    SNDFILE *sound;
    sf_count_t position, length;
    sf_count_t settled;  // The length that the header last told of.
    int failure;         // The errno of the first write that failed.
} TwSoundSink;

// The sink must be discarded in the end, even after a failure.
TwStatus tw_sound_sink_open(TwSoundSink *sink, const char *path, SF_INFO info, TwError *error);

// Whether everything given to `sound` so far was written, after a call that took `n_taken` of `n_given`.
TwStatus tw_sound_sink_check_write(const TwSoundSink *sink, sf_count_t n_taken, sf_count_t n_given,
                                   TwError *error);

// Brings the header up to date, so that a WAV file is whole even if nothing more is done.
TwStatus tw_sound_sink_settle(TwSoundSink *sink, TwError *error);

// Completes the header. `file` is then ready to be committed or kept. After a failed write it goes back to
// where it was last settled, and fails.
TwStatus tw_sound_sink_close(TwSoundSink *sink, TwError *error);

// Opens a closed one for reading from its start, as `sound`.
TwStatus tw_sound_sink_reread(TwSoundSink *sink, TwError *error);

void tw_sound_sink_discard(TwSoundSink *sink);
