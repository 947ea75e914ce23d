#include "audio_io/sound_writer.h"

#include "audio_io/file_error.h"
#include "audio_io/sound_sink.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum {
    MASTER_FORMAT = SF_FORMAT_RF64 | SF_FORMAT_FLOAT,
    MAX_SMALL_BYTES = INT32_MAX - 4096,  // Audio and a header within a signed 32-bit length.
    CHUNK_SAMPLES = 8192,
};

#define TOO_LONG_FOR_AIFF "would pass the 2 GiB that AIFF allows"

typedef struct Encoding {
    int format;  // libsndfile's.
    int bits;
} Encoding;

struct TwSoundWriter {
    char *path;
    SF_INFO info;  // Of the target.
    int bits;
    uint64_t n_samples;
    float peak;
    TwSoundSink master;
    TwSoundSink converted;  // The master in the target's format, where that differs.
    bool is_safeguarded;
};

static int container_of(const char *extension)
{
    static const struct {
        const char *extension;
        int container;
    } known[] = {{"", SF_FORMAT_RF64},      {".wav", SF_FORMAT_RF64},  {".wave", SF_FORMAT_RF64},
                 {".flac", SF_FORMAT_FLAC}, {".aiff", SF_FORMAT_AIFF}, {".aif", SF_FORMAT_AIFF},
                 {".aifc", SF_FORMAT_AIFF}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcasecmp(extension, known[i].extension) == 0)
            return known[i].container;
    return 0;
}

static TwStatus choose_encoding(const char *path, TwSampleFormat format, Encoding *encoding, TwError *error)
{
    const int container = container_of(tw_path_extension(path));
    if (!container)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "cannot write %s: its name must end in .wav, .flac or .aiff",
                       path);
    if (container == SF_FORMAT_FLAC && format == TW_SAMPLES_FLOAT)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "cannot write %s: FLAC holds pcm24 or pcm16, not float", path);
    if (format == TW_SAMPLES_PCM16)
        *encoding = (Encoding){container | SF_FORMAT_PCM_16, 16};
    else if (format == TW_SAMPLES_PCM24 || container == SF_FORMAT_FLAC)
        *encoding = (Encoding){container | SF_FORMAT_PCM_24, 24};
    else
        *encoding = (Encoding){container | SF_FORMAT_FLOAT, 32};
    return TW_OK;
}

TwStatus tw_sound_format_check(const char *path, TwSampleFormat format, TwError *error)
{
    Encoding unused;
    return choose_encoding(path, format, &unused, error);
}

// sf_format_check() passes what an encoder may yet refuse, as FLAC's does some rates.
static TwStatus try_encoder(const TwSoundWriter *writer, TwError *error)
{
    TwSoundSink sink = {0};
    TwStatus status = tw_sound_sink_open(&sink, "/dev/null", writer->info, NULL);
    if (!status) {
        const sf_count_t n_taken = sf_writef_int(sink.sound, (const int[TW_MAX_CHANNELS]){0}, 1);
        status = tw_sound_sink_check_write(&sink, n_taken, 1, NULL);
    }
    tw_sound_sink_discard(&sink);
    if (status)
        return TW_FAIL(error, TW_BAD_ARGUMENT,
                       "cannot write %s: the FLAC encoder does not start at %d Hz; name a .wav file",
                       writer->path, writer->info.samplerate);
    return TW_OK;
}

static bool is_kind(const TwSoundWriter *writer, int container)
{
    return (writer->info.format & SF_FORMAT_TYPEMASK) == container;
}

static TwStatus start(TwSoundWriter *writer, int rate, int n_channels, TwSampleFormat format, TwError *error)
{
    Encoding encoding;
    const TwStatus status = choose_encoding(writer->path, format, &encoding, error);
    if (status)
        return status;
    writer->bits = encoding.bits;
    writer->info = (SF_INFO){.samplerate = rate, .channels = n_channels, .format = encoding.format};
    if (!sf_format_check(&writer->info))
        return TW_FAIL(error, TW_BAD_ARGUMENT, "cannot write %s: this kind of file cannot hold %d channels",
                       writer->path, n_channels);
    if (is_kind(writer, SF_FORMAT_FLAC) && try_encoder(writer, error))
        return TW_BAD_ARGUMENT;
    SF_INFO master = writer->info;
    master.format = MASTER_FORMAT;
    return tw_sound_sink_open(&writer->master, writer->path, master, error);
}

TwStatus tw_sound_writer_new(const char *path, int rate, int n_channels, TwSampleFormat format,
                             TwSoundWriter **writer, TwError *error)
{
    *writer = NULL;
    TwSoundWriter *made = calloc(1, sizeof *made);
    if (!made)
        return TW_OUT_OF_MEMORY(error);
    made->path = strdup(path);
    const TwStatus status =
        made->path ? start(made, rate, n_channels, format, error) : (TwStatus)TW_OUT_OF_MEMORY(error);
    if (status)
        tw_sound_writer_free(made);
    else
        *writer = made;
    return status;
}

void tw_sound_writer_free(TwSoundWriter *writer)
{
    if (!writer)
        return;
    tw_sound_sink_discard(&writer->master);
    tw_sound_sink_discard(&writer->converted);
    free(writer->path);
    free(writer);
}

void tw_sound_writer_safeguard(TwSoundWriter *writer)
{
    writer->is_safeguarded = !writer->master.file.is_device;
}

const char *tw_sound_writer_kept(const TwSoundWriter *writer)
{
    return writer->master.file.is_kept ? writer->master.file.path : NULL;
}

static TwStatus keep_as_partial(TwSoundWriter *writer, TwError *error)
{
    TwStagedFile *file = &writer->master.file;
    if (file->is_kept || file->is_device || writer->n_samples == 0)
        return TW_OK;
    return tw_staged_file_keep(file, "partial", ".wav", error);
}

TwStatus tw_sound_writer_write(TwSoundWriter *writer, const float *samples, size_t n_frames, TwError *error)
{
    const size_t n_samples = n_frames * (size_t)writer->info.channels;
    for (size_t i = 0; i < n_samples; i++)
        if (fabsf(samples[i]) > writer->peak)
            writer->peak = fabsf(samples[i]);
    writer->n_samples += n_samples;
    const sf_count_t n_taken = sf_write_float(writer->master.sound, samples, (sf_count_t)n_samples);
    TwStatus status = tw_sound_sink_check_write(&writer->master, n_taken, (sf_count_t)n_samples, error);
    if (status || !writer->is_safeguarded)
        return status;
    status = tw_sound_sink_settle(&writer->master, error);
    return status ? status : keep_as_partial(writer, error);
}

float tw_sound_writer_peak(const TwSoundWriter *writer)
{
    return writer->peak;
}

static bool is_pcm(const TwSoundWriter *writer)
{
    return (writer->info.format & SF_FORMAT_SUBMASK) != SF_FORMAT_FLOAT;
}

bool tw_sound_writer_clips(const TwSoundWriter *writer)
{
    return is_pcm(writer) && writer->peak > 1.0f;
}

// Rounds to the nearest step, in the top bits of an int. libsndfile's own conversion either wraps or
// truncates, depending on its settings.
static int quantise(float sample, int bits)
{
    const long full_scale = 1L << (bits - 1);
    const long step = lrint((double)sample * (double)full_scale);
    return (int)((step < full_scale ? step : full_scale - 1) * (1L << (32 - bits)));
}

// Returns how many were taken.
static sf_count_t write_converted(TwSoundWriter *writer, const float *samples, sf_count_t n_samples)
{
    if (!is_pcm(writer))
        return sf_write_float(writer->converted.sound, samples, n_samples);
    int steps[CHUNK_SAMPLES];
    for (sf_count_t i = 0; i < n_samples; i++)
        steps[i] = quantise(samples[i], writer->bits);
    return sf_write_int(writer->converted.sound, steps, n_samples);
}

static bool is_small(const TwSoundWriter *writer, uint64_t n_samples)
{
    return n_samples * (uint64_t)(writer->bits / 8) <= MAX_SMALL_BYTES;
}

TwStatus tw_sound_writer_expect(const TwSoundWriter *writer, uint64_t n_frames, TwError *error)
{
    if (is_kind(writer, SF_FORMAT_AIFF) && !is_small(writer, n_frames * (uint64_t)writer->info.channels))
        return TW_FAIL(error, TW_BAD_ARGUMENT, "%s " TOO_LONG_FOR_AIFF "; name a .wav file", writer->path);
    return TW_OK;
}

// A downgraded RF64 file has the extensible header, which simple readers of PCM refuse. Now that the length
// is known, ordinary files get the plain one.
static SF_INFO final_info(const TwSoundWriter *writer)
{
    SF_INFO info = writer->info;
    if (is_kind(writer, SF_FORMAT_RF64) && is_small(writer, writer->n_samples) && info.channels <= 2)
        info.format = SF_FORMAT_WAV | (info.format & SF_FORMAT_SUBMASK);
    return info;
}

static TwStatus convert(TwSoundWriter *writer, TwError *error)
{
    TwStatus status = tw_sound_sink_reread(&writer->master, error);
    if (!status)
        status = tw_sound_sink_open(&writer->converted, writer->path, final_info(writer), error);
    for (uint64_t n_done = 0; !status && n_done < writer->n_samples;) {
        float samples[CHUNK_SAMPLES];
        const sf_count_t n_read = sf_read_float(writer->master.sound, samples,
                                                CHUNK_SAMPLES - CHUNK_SAMPLES % writer->info.channels);
        if (n_read <= 0)
            return tw_cannot_write(error, writer->path, "its temporary file could not be read back");
        n_done += (uint64_t)n_read;
        status = tw_sound_sink_check_write(&writer->converted, write_converted(writer, samples, n_read),
                                           n_read, error);
    }
    if (!status)
        status = tw_sound_sink_close(&writer->converted, error);
    if (!status)
        status = tw_staged_file_commit(&writer->converted.file, error);
    if (!status)
        writer->master.file.is_kept = false;
    return status;
}

static TwStatus keep_float(TwSoundWriter *writer, const char *cause, TwError *error)
{
    if (writer->master.file.is_device)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "%s %s", writer->path, cause);
    const TwStatus status = tw_staged_file_keep(&writer->master.file, "float", ".wav", error);
    if (status)
        return status;
    return TW_FAIL(error, TW_BAD_ARGUMENT, "%s %s; the float audio is kept in %s", writer->path, cause,
                   tw_sound_writer_kept(writer));
}

TwStatus tw_sound_writer_finish(TwSoundWriter *writer, TwError *error)
{
    const TwStatus status = tw_sound_sink_close(&writer->master, error);
    if (status)
        return status;
    if (tw_sound_writer_clips(writer))
        return keep_float(writer, "would clip", error);
    if (is_kind(writer, SF_FORMAT_AIFF) && !is_small(writer, writer->n_samples))
        return keep_float(writer, TOO_LONG_FOR_AIFF, error);
    if (writer->info.format == MASTER_FORMAT || writer->master.file.is_device)
        return tw_staged_file_commit(&writer->master.file, error);
    return convert(writer, error);
}

TwStatus tw_sound_writer_keep_partial(TwSoundWriter *writer, TwError *error)
{
    const TwStatus status = tw_sound_sink_close(&writer->master, error);
    return status ? status : keep_as_partial(writer, error);
}
