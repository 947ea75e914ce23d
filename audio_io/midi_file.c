#include "audio_io/midi_file.h"

#include "audio_io/file_error.h"
#include "audio_io/midi_track.h"

#include <stdlib.h>

enum {
    CHUNK_HEADER_BYTES = 8,
    RIFF_HEADER_BYTES = 12,
    SEQUENTIAL_TYPE = 2,  // Its tracks follow each other, each with its own tempo.
    DEFAULT_TEMPO_US = 500000,
    SMPTE_DIVISION = 0x8000,
};

typedef struct File {
    const char *origin;
    const uint8_t *first;
    TwMidiBytes rest;
    uint32_t type, n_tracks;
    uint32_t ticks_per_quarter;  // 0 when ticks are fractions of a second and the tempo does not count.
    double ticks_per_second;     // At the start.
    TwError *error;
} File;

static bool has_tag(TwMidiBytes bytes, size_t offset, const char *tag)
{
    return tw_bytes_left(bytes) >= offset + 4 && memcmp(bytes.at + offset, tag, 4) == 0;
}

// Moves to the MIDI file inside an RMID wrapper, if there is one.
static void unwrap(TwMidiBytes *bytes)
{
    if (!has_tag(*bytes, 0, "RIFF") || !has_tag(*bytes, CHUNK_HEADER_BYTES, "RMID"))
        return;
    bytes->at += RIFF_HEADER_BYTES;
    while (tw_bytes_left(*bytes) >= CHUNK_HEADER_BYTES) {
        const bool is_song = has_tag(*bytes, 0, "data");
        uint64_t length = 0;
        for (int i = CHUNK_HEADER_BYTES - 1; i >= 4; i--)  // RIFF is little-endian.
            length = length << 8 | bytes->at[i];
        bytes->at += CHUNK_HEADER_BYTES;
        length += length % 2;
        if (is_song || length > tw_bytes_left(*bytes))
            return;
        bytes->at += length;
    }
}

// False if the file ends before the chunk does.
static bool take_chunk(TwMidiBytes *bytes, TwMidiBytes *chunk)
{
    if (tw_bytes_left(*bytes) < CHUNK_HEADER_BYTES)
        return false;
    bytes->at += 4;
    const uint32_t length = tw_bytes_number(bytes, 4);
    if (length > tw_bytes_left(*bytes))
        return false;
    *chunk = (TwMidiBytes){bytes->at, bytes->at + length};
    bytes->at = chunk->end;
    return true;
}

static double ticks_per_second(const File *file, uint32_t tempo_us)
{
    return file->ticks_per_quarter ? 1e6 * file->ticks_per_quarter / tempo_us : file->ticks_per_second;
}

static void set_division(File *file, uint32_t division)
{
    if (division < SMPTE_DIVISION) {
        file->ticks_per_quarter = division;
        file->ticks_per_second = ticks_per_second(file, DEFAULT_TEMPO_US);
        return;
    }
    // The high byte is minus the frame rate, where 29 stands for drop-frame video.
    const uint32_t frames = 256 - (division >> 8);
    file->ticks_per_second = (frames == 29 ? 30000.0 / 1001.0 : frames) * (division & 0xFF);
}

static TwStatus read_header(File *file)
{
    if (!has_tag(file->rest, 0, "MThd"))
        return TW_FAIL(file->error, TW_BAD_FILE, "%s is not a MIDI file: it has no MThd header",
                       file->origin);
    TwMidiBytes header;
    if (!take_chunk(&file->rest, &header) || tw_bytes_left(header) < 6)
        return TW_FAIL(file->error, TW_BAD_FILE, "%s is truncated in its MIDI header", file->origin);
    file->type = tw_bytes_number(&header, 2);
    file->n_tracks = tw_bytes_number(&header, 2);
    set_division(file, tw_bytes_number(&header, 2));
    if (file->type > SEQUENTIAL_TYPE)
        return TW_FAIL(file->error, TW_BAD_FILE, "%s is of MIDI type %u; only 0, 1 and 2 exist", file->origin,
                       file->type);
    if (file->ticks_per_second == 0)
        return TW_FAIL(file->error, TW_BAD_FILE, "%s is damaged: its time division is zero", file->origin);
    return TW_OK;
}

static TwStatus read_track(const File *file, TwMidiBytes track, uint32_t number, TwTimeline *timeline)
{
    const TwTickEvent start = {.tick = timeline->end_tick, .tempo_us = DEFAULT_TEMPO_US};
    const bool follows = file->type == SEQUENTIAL_TYPE;
    TwError cause;
    TwStatus status = follows ? tw_timeline_add(timeline, start, &cause) : TW_OK;
    if (!status)
        status = tw_timeline_add_track(timeline, &track, follows ? start.tick : 0, &cause);
    if (status)
        tw_explain(file->error, "%s: MIDI track %u, byte %td: %s", file->origin, number,
                   track.at - file->first, cause.message);
    return status;
}

// Tracks beyond the header's count are read too; other bytes after the last track are padding.
static TwStatus read_tracks(File *file, TwTimeline *timeline)
{
    TwStatus status = TW_OK;
    uint32_t n_read = 0;
    while (!status && (n_read < file->n_tracks || has_tag(file->rest, 0, "MTrk"))) {
        const bool is_track = has_tag(file->rest, 0, "MTrk");
        TwMidiBytes chunk;
        if (!take_chunk(&file->rest, &chunk))
            return TW_FAIL(file->error, TW_BAD_FILE, "%s is truncated: MIDI track %u of %u is not all there",
                           file->origin, n_read + 1, file->n_tracks);
        if (is_track)
            status = read_track(file, chunk, ++n_read, timeline);
    }
    return status;
}

static int by_tick(const void *left, const void *right)
{
    const TwTickEvent *a = left, *b = right;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

// A stretch of constant tempo. Times count from its start, so that rounding does not add up.
typedef struct Clock {
    uint64_t tick;
    double time_s, ticks_per_second;
} Clock;

static double time_at(Clock clock, uint64_t tick)
{
    return clock.time_s + (double)(tick - clock.tick) / clock.ticks_per_second;
}

static TwStatus put_in_time(const File *file, TwTimeline *timeline, TwSong *song)
{
    if (timeline->n_events > 0) {
        qsort(timeline->events, timeline->n_events, sizeof *timeline->events, by_tick);
        song->events = calloc(timeline->n_events, sizeof *song->events);
        if (!song->events)
            return TW_OUT_OF_MEMORY(file->error);
    }
    Clock clock = {.ticks_per_second = file->ticks_per_second};
    for (size_t i = 0; i < timeline->n_events; i++) {
        const TwTickEvent event = timeline->events[i];
        const double time_s = time_at(clock, event.tick);
        if (event.status)
            song->events[song->n_events++] = (TwSongEvent){time_s, event.status, event.data1, event.data2};
        else
            clock = (Clock){event.tick, time_s, ticks_per_second(file, event.tempo_us)};
    }
    song->length_s = time_at(clock, timeline->end_tick);
    return TW_OK;
}

TwStatus tw_song_parse(const uint8_t *bytes, size_t n_bytes, const char *origin, TwSong *song, TwError *error)
{
    *song = (TwSong){0};
    if (n_bytes == 0)
        return TW_FAIL(error, TW_BAD_FILE, "%s is empty, not a MIDI file", origin);
    File file = {.origin = origin, .first = bytes, .rest = {bytes, bytes + n_bytes}, .error = error};
    unwrap(&file.rest);
    TwTimeline timeline = {0};
    TwStatus status = read_header(&file);
    if (!status)
        status = read_tracks(&file, &timeline);
    if (!status)
        status = put_in_time(&file, &timeline, song);
    free(timeline.events);
    return status;
}

// Reads to the end without asking for the size, which a pipe does not have.
static TwStatus read_all(FILE *stream, const char *path, uint8_t **bytes, size_t *n_bytes, TwError *error)
{
    for (size_t capacity = 1 << 16; !feof(stream); capacity = 2 * capacity + 1) {
        uint8_t *grown = realloc(*bytes, capacity);
        if (!grown)
            return TW_OUT_OF_MEMORY(error);
        *bytes = grown;
        *n_bytes += fread(grown + *n_bytes, 1, capacity - *n_bytes, stream);
        if (ferror(stream))
            return tw_cannot_read(error, path, strerror(errno));
        if (*n_bytes > TW_MAX_MIDI_BYTES)
            return TW_FAIL(error, TW_BAD_FILE, "%s is too large: a MIDI file may have %d MiB", path,
                           TW_MAX_MIDI_BYTES >> 20);
    }
    return TW_OK;
}

TwStatus tw_song_load(const char *path, TwSong *song, TwError *error)
{
    *song = (TwSong){0};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return tw_cannot_read(error, path, strerror(errno));
    uint8_t *bytes = NULL;
    size_t n_bytes = 0;
    TwStatus status = read_all(stream, path, &bytes, &n_bytes, error);
    fclose(stream);
    if (!status)
        status = tw_song_parse(bytes, n_bytes, path, song, error);
    free(bytes);
    return status;
}

void tw_song_clear(TwSong *song)
{
    free(song->events);
    *song = (TwSong){0};
}
