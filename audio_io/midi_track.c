#include "audio_io/midi_track.h"

#include "audio_io/midi_file.h"
#include "base/error.h"
#include "base/midi.h"

#include <stdlib.h>

enum {
    SYSEX = 0xF0,
    SYSEX_CONTINUED = 0xF7,
    FIRST_UNIVERSAL = 0x7E,
    META = 0xFF,
    META_END_OF_TRACK = 0x2F,
    META_TEMPO = 0x51,
};

typedef struct Track {
    TwTimeline *timeline;
    TwMidiBytes bytes;
    uint64_t tick;
    // The standard lets meta and system-exclusive events cancel it, but files in use count on it lasting.
    uint8_t running_status;
    uint8_t sysex[TW_MAX_SYSEX_BYTES];  // A message may come in several packets.
    size_t n_sysex;
    bool in_sysex;
    TwError *error;
} Track;

TwStatus tw_timeline_add(TwTimeline *timeline, TwTickEvent event, TwError *error)
{
    if (timeline->n_events == timeline->capacity) {
        const size_t capacity = 2 * timeline->capacity + 256;
        TwTickEvent *events = realloc(timeline->events, capacity * sizeof *events);
        if (!events)
            return TW_OUT_OF_MEMORY(error);
        timeline->events = events;
        timeline->capacity = capacity;
    }
    event.order = timeline->n_events;
    timeline->events[timeline->n_events++] = event;
    return TW_OK;
}

static TwStatus need(const Track *track, size_t n_bytes)
{
    if (tw_bytes_left(track->bytes) < n_bytes)
        return TW_FAIL(track->error, TW_BAD_FILE, "the track ends in the middle of an event");
    return TW_OK;
}

// A variable-length quantity: seven bits a byte, with the top bit set on all but the last.
static TwStatus read_quantity(Track *track, uint32_t *value)
{
    *value = 0;
    for (int i = 0; i < 4; i++) {
        if (need(track, 1))
            return TW_BAD_FILE;
        const uint8_t byte = *track->bytes.at++;
        *value = *value << 7 | (byte & 0x7Fu);
        if (byte < 0x80)
            return TW_OK;
    }
    return TW_FAIL(track->error, TW_BAD_FILE, "a time or length is longer than four bytes");
}

static TwStatus read_payload(Track *track, TwMidiBytes *payload)
{
    uint32_t length;
    if (read_quantity(track, &length) || need(track, length))
        return TW_BAD_FILE;
    *payload = (TwMidiBytes){track->bytes.at, track->bytes.at + length};
    track->bytes.at = payload->end;
    return TW_OK;
}

static TwStatus read_meta(Track *track)
{
    if (need(track, 1))
        return TW_BAD_FILE;
    const uint8_t type = *track->bytes.at++;
    TwMidiBytes payload;
    if (read_payload(track, &payload))
        return TW_BAD_FILE;
    if (type == META_END_OF_TRACK)
        track->bytes.at = track->bytes.end;
    if (type != META_TEMPO)
        return TW_OK;
    const uint32_t tempo_us = tw_bytes_left(payload) >= 3 ? tw_bytes_number(&payload, 3) : 0;
    if (tempo_us == 0)
        return TW_FAIL(track->error, TW_BAD_FILE, "a tempo is zero or shorter than three bytes");
    return tw_timeline_add(track->timeline, (TwTickEvent){.tick = track->tick, .tempo_us = tempo_us},
                           track->error);
}

static TwStatus read_channel_data(Track *track)
{
    TwTickEvent event = {.tick = track->tick, .status = track->running_status};
    if (!event.status)
        return TW_FAIL(track->error, TW_BAD_FILE, "data comes before any status byte");
    const bool has_two = count_data_bytes(event.status) == 2;
    if (need(track, has_two ? 2 : 1))
        return TW_BAD_FILE;
    event.data1 = *track->bytes.at++;
    event.data2 = has_two ? *track->bytes.at++ : 0;
    if ((event.data1 | event.data2) >= 0x80)
        return TW_FAIL(track->error, TW_BAD_FILE, "a data byte is above 127");
    return tw_timeline_add(track->timeline, event, track->error);
}

static TwStatus add_sysex(Track *track)
{
    if (track->n_sysex == 0 || track->sysex[0] < FIRST_UNIVERSAL)
        return TW_OK;
    TwStatus status = TW_OK;
    for (size_t i = 0; i <= track->n_sysex && !status; i++) {
        const bool ends = i == track->n_sysex;
        const TwTickEvent event = {.tick = track->tick,
                                   .status = ends ? TW_SYSEX_END : TW_SYSEX_BYTE,
                                   .data1 = ends ? 0 : track->sysex[i]};
        status = tw_timeline_add(track->timeline, event, track->error);
    }
    return status;
}

// A message counts from its last packet. One that is damaged or too long is passed over.
static TwStatus take_sysex_byte(Track *track, uint8_t byte)
{
    if (byte == TW_SYSEX_END && track->in_sysex) {
        track->in_sysex = false;
        return add_sysex(track);
    }
    if (byte == SYSEX)
        track->n_sysex = 0;
    track->in_sysex =
        byte == SYSEX || (track->in_sysex && byte < 0x80 && track->n_sysex < TW_MAX_SYSEX_BYTES);
    if (track->in_sysex && byte != SYSEX)
        track->sysex[track->n_sysex++] = byte;
    return TW_OK;
}

static TwStatus read_sysex(Track *track, uint8_t first)
{
    TwMidiBytes packet;
    if (read_payload(track, &packet))
        return TW_BAD_FILE;
    TwStatus status = first == SYSEX ? take_sysex_byte(track, first) : TW_OK;
    for (; packet.at < packet.end && !status; packet.at++)
        status = take_sysex_byte(track, *packet.at);
    return status;
}

static TwStatus read_event(Track *track)
{
    uint32_t delta;
    if (read_quantity(track, &delta) || need(track, 1))
        return TW_BAD_FILE;
    track->tick += delta;
    if (*track->bytes.at < 0x80)
        return read_channel_data(track);

    const uint8_t status = *track->bytes.at++;
    if (status < SYSEX) {
        track->running_status = status;
        return read_channel_data(track);
    }
    if (status == META)
        return read_meta(track);
    if (status == SYSEX || status == SYSEX_CONTINUED)
        return read_sysex(track, status);
    return TW_FAIL(track->error, TW_BAD_FILE, "status 0x%02X does not belong in a file", status);
}

TwStatus tw_timeline_add_track(TwTimeline *timeline, TwMidiBytes *track, uint64_t first_tick, TwError *error)
{
    Track reading = {.timeline = timeline, .bytes = *track, .tick = first_tick, .error = error};
    for (; tw_bytes_left(*track) > 0; *track = reading.bytes) {
        const TwStatus status = read_event(&reading);
        if (status)
            return status;
    }
    if (reading.tick > timeline->end_tick)
        timeline->end_tick = reading.tick;
    return TW_OK;
}
