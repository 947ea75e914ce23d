#include "audio_io/sound_reader.h"

#include "audio_io/file_error.h"

#include <math.h>
#include <sndfile.h>
#include <soxr.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    CHUNK_FRAMES = 1024
};

struct TwSoundReader {
    char *path;
    SNDFILE *file;
    SF_INFO info;
    sf_count_t n_left;  // Frames. Asking for more would make a tag at the end of a FLAC file an error.
    int rate;
    soxr_t resampler;  // NULL when the rates are equal.
    float *chunk;      // On its way to the resampler.
};

// One non-finite sample would otherwise spread over the whole length of the resampler's filter.
static size_t read_finite(TwSoundReader *reader, float *samples, size_t n_frames)
{
    if (sf_error(reader->file))  // Another read would clear it.
        return 0;
    const sf_count_t n_asked = (sf_count_t)n_frames < reader->n_left ? (sf_count_t)n_frames : reader->n_left;
    const size_t n_read = (size_t)sf_readf_float(reader->file, samples, n_asked);
    reader->n_left -= (sf_count_t)n_read;
    for (size_t i = 0; i < n_read * (size_t)reader->info.channels; i++)
        if (!isfinite(samples[i]))
            samples[i] = 0.0f;
    return n_read;
}

static size_t supply_resampler(void *state, soxr_in_t *samples, size_t n_frames)
{
    TwSoundReader *reader = state;
    *samples = reader->chunk;
    return read_finite(reader, reader->chunk, n_frames);
}

static TwStatus start_resampler(TwSoundReader *reader, TwError *error)
{
    reader->chunk = calloc((size_t)reader->info.channels * CHUNK_FRAMES, sizeof *reader->chunk);
    if (!reader->chunk)
        return TW_OUT_OF_MEMORY(error);
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_VHQ, 0);
    soxr_error_t problem = NULL;
    reader->resampler = soxr_create(reader->info.samplerate, reader->rate, (unsigned)reader->info.channels,
                                    &problem, NULL, &quality, NULL);
    if (!problem)
        problem = soxr_set_input_fn(reader->resampler, supply_resampler, reader, CHUNK_FRAMES);
    return problem ? tw_cannot_read(error, reader->path, problem) : TW_OK;
}

// libsndfile opens these in a pipe too, but then gives nothing, or starts in the middle of a sample.
static bool needs_seeking(int format)
{
    const int container = format & SF_FORMAT_TYPEMASK, coding = format & SF_FORMAT_SUBMASK;
    return container == SF_FORMAT_CAF || container == SF_FORMAT_RF64 || container == SF_FORMAT_SDS ||
           (container == SF_FORMAT_AU && coding >= SF_FORMAT_G721_32 && coding <= SF_FORMAT_G723_40);
}

// The file is there, whatever libsndfile says when its MP3 decoder gives up.
static const char *why_not_opened(void)
{
    const char *reason = sf_strerror(NULL);
    return strstr(reason, "does not exist") ? "it is damaged, or is not a sound file" : reason;
}

// To libsndfile, the name "-" would mean standard input.
static TwStatus open_file(TwSoundReader *reader, TwError *error)
{
    struct stat facts;
    if (stat(reader->path, &facts) != 0)
        return tw_cannot_read(error, reader->path, strerror(errno));
    if (S_ISDIR(facts.st_mode))
        return tw_cannot_read(error, reader->path, strerror(EISDIR));
    reader->file = sf_open(strcmp(reader->path, "-") == 0 ? "./-" : reader->path, SFM_READ, &reader->info);
    if (S_ISFIFO(facts.st_mode) && (!reader->file || needs_seeking(reader->info.format)))
        return tw_cannot_read(error, reader->path,
                              "it is no sound that can be read from a pipe; send WAV, or save it as a file");
    if (!reader->file)
        return tw_cannot_read(error, reader->path, why_not_opened());
    reader->n_left = reader->info.frames;
    return reader->info.samplerate == reader->rate ? TW_OK : start_resampler(reader, error);
}

TwStatus tw_sound_reader_new(const char *path, int rate, TwSoundReader **reader, TwError *error)
{
    *reader = NULL;
    TwSoundReader *made = malloc(sizeof *made);
    if (!made)
        return TW_OUT_OF_MEMORY(error);
    *made = (TwSoundReader){.path = strdup(path), .rate = rate};
    const TwStatus status = made->path ? open_file(made, error) : (TwStatus)TW_OUT_OF_MEMORY(error);
    if (status)
        tw_sound_reader_free(made);
    else
        *reader = made;
    return status;
}

void tw_sound_reader_free(TwSoundReader *reader)
{
    if (!reader)
        return;
    if (reader->resampler)
        soxr_delete(reader->resampler);
    if (reader->file)
        sf_close(reader->file);
    free(reader->chunk);
    free(reader->path);
    free(reader);
}

int tw_sound_reader_channels(const TwSoundReader *reader)
{
    return reader->info.channels;
}

uint64_t tw_sound_reader_expected_frames(const TwSoundReader *reader)
{
    const double frames = round((double)reader->info.frames * reader->rate / reader->info.samplerate);
    const double implausible = 1e15;  // A stream of unknown length claims the most that it can.
    return reader->info.seekable && frames > 0 && frames < implausible ? (uint64_t)frames : 0;
}

TwStatus tw_sound_reader_read(TwSoundReader *reader, float *samples, size_t n_frames, size_t *n_read,
                              TwError *error)
{
    *n_read = reader->resampler ? soxr_output(reader->resampler, samples, n_frames)
                                : read_finite(reader, samples, n_frames);
    if (sf_error(reader->file))
        return tw_cannot_read(error, reader->path, sf_strerror(reader->file));
    if (reader->resampler && soxr_error(reader->resampler))
        return tw_cannot_read(error, reader->path, soxr_error(reader->resampler));
    return TW_OK;
}
