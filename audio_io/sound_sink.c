#include "audio_io/sound_sink.h"

#include "audio_io/file_error.h"

#include <unistd.h>

static sf_count_t length_of(void *state)
{
    return ((const TwSoundSink *)state)->length;
}

static sf_count_t position_of(void *state)
{
    return ((const TwSoundSink *)state)->position;
}

static sf_count_t seek(sf_count_t offset, int whence, void *state)
{
    TwSoundSink *sink = state;
    sink->position = offset + (whence == SEEK_CUR ? sink->position : whence == SEEK_END ? sink->length : 0);
    return sink->position;
}

static sf_count_t write_bytes(const void *bytes, sf_count_t n_bytes, void *state)
{
    TwSoundSink *sink = state;
    sf_count_t n_done = 0;
    while (n_done < n_bytes && !sink->failure) {
        const ssize_t n_written = pwrite(sink->file.descriptor, (const char *)bytes + n_done,
                                         (size_t)(n_bytes - n_done), sink->position + n_done);
        if (n_written > 0)
            n_done += n_written;
        else if (n_written == 0 || errno != EINTR)
            sink->failure = n_written == 0 ? ENOSPC : errno;
    }
    sink->position += n_done;
    if (sink->position > sink->length)
        sink->length = sink->position;
    return n_done;
}

static sf_count_t read_bytes(void *bytes, sf_count_t n_bytes, void *state)
{
    TwSoundSink *sink = state;
    sf_count_t n_done = 0;
    while (n_done < n_bytes) {
        const ssize_t n_read = TEMP_FAILURE_RETRY(pread(sink->file.descriptor, (char *)bytes + n_done,
                                                        (size_t)(n_bytes - n_done), sink->position + n_done));
        if (n_read <= 0)
            break;
        n_done += n_read;
    }
    sink->position += n_done;
    return n_done;
}

static SNDFILE *open_sound(TwSoundSink *sink, int mode, SF_INFO info)
{
    // libsndfile does not promise to copy it.
    static SF_VIRTUAL_IO io = {length_of, seek, read_bytes, write_bytes, position_of};
    sink->position = 0;
    return sf_open_virtual(&io, mode, &info, sink);
}

static TwStatus check(const TwSoundSink *sink, TwError *error)
{
    if (sink->failure)
        return tw_cannot_write(error, sink->file.name, strerror(sink->failure));
    if (!sink->sound || sf_error(sink->sound))
        return tw_cannot_write(error, sink->file.name, sf_strerror(sink->sound));
    return TW_OK;
}

// An encoder may take less than it was given, and name no error.
TwStatus tw_sound_sink_check_write(const TwSoundSink *sink, sf_count_t n_taken, sf_count_t n_given,
                                   TwError *error)
{
    const TwStatus status = check(sink, error);
    return status || n_taken == n_given ? status
                                        : tw_cannot_write(error, sink->file.name, "its encoder failed");
}

TwStatus tw_sound_sink_open(TwSoundSink *sink, const char *path, SF_INFO info, TwError *error)
{
    const TwStatus status = tw_staged_file_open(&sink->file, path, error);
    if (status)
        return status;
    sink->sound = open_sound(sink, SFM_WRITE, info);
    if (sink->sound) {
        if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_RF64)
            sf_command(sink->sound, SFC_RF64_AUTO_DOWNGRADE, NULL, SF_TRUE);
        // The PEAK chunk holds the time of day. Turning it off where it is off already adds one, so it is
        // turned on first.
        sf_command(sink->sound, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_TRUE);
        sf_command(sink->sound, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
        // FLAC would write no header until its first frame, and so none for a file without frames.
        sf_command(sink->sound, SFC_UPDATE_HEADER_NOW, NULL, 0);
        sink->length = sink->position;  // The header has shrunk.
    }
    return check(sink, error);
}

TwStatus tw_sound_sink_settle(TwSoundSink *sink, TwError *error)
{
    sf_command(sink->sound, SFC_UPDATE_HEADER_NOW, NULL, 0);
    if (!sink->failure)
        sink->settled = sink->length;
    return check(sink, error);
}

TwStatus tw_sound_sink_close(TwSoundSink *sink, TwError *error)
{
    const int problem = sf_close(sink->sound);
    sink->sound = NULL;
    const sf_count_t length = sink->failure ? sink->settled : sink->length;
    if (!sink->file.is_device && ftruncate(sink->file.descriptor, length) != 0 && !sink->failure)
        sink->failure = errno;
    if (sink->failure || problem)
        return tw_cannot_write(error, sink->file.name,
                               sink->failure ? strerror(sink->failure) : sf_error_number(problem));
    return TW_OK;
}

TwStatus tw_sound_sink_reread(TwSoundSink *sink, TwError *error)
{
    sink->sound = open_sound(sink, SFM_READ, (SF_INFO){0});
    return check(sink, error);
}

void tw_sound_sink_discard(TwSoundSink *sink)
{
    if (sink->sound)
        sf_close(sink->sound);
    sink->sound = NULL;
    tw_staged_file_discard(&sink->file);
}
