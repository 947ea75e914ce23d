// Decoding the tracks of a MIDI file onto one timeline of ticks.
#pragma once

#include "tautwave.h"

// Bytes still to be read.
typedef struct TwMidiBytes {
    const uint8_t *at, *end;
} TwMidiBytes;

static inline size_t tw_bytes_left(TwMidiBytes bytes)
{
    return (size_t)(bytes.end - bytes.at);
}

// Takes a big-endian number of up to four bytes, which must be there.
static inline uint32_t tw_bytes_number(TwMidiBytes *bytes, int n_bytes)
{
    uint32_t value = 0;
    for (int i = 0; i < n_bytes; i++)
        value = value << 8 | *bytes->at++;
    return value;
}

// As a TwSongEvent or, with status 0, a change of tempo.
typedef struct TwTickEvent {
    uint64_t tick;
    size_t order;       // In the file.
    uint32_t tempo_us;  // For each quarter note.
    uint8_t status, data1, data2;
} TwTickEvent;

typedef struct TwTimeline {
    TwTickEvent *events;  // The owner passes them to free().
    size_t n_events, capacity;
    uint64_t end_tick;
} TwTimeline;

// Adds an event and numbers it.
TwStatus tw_timeline_add(TwTimeline *timeline, TwTickEvent event, TwError *error);

// Adds the events of one track chunk, which starts at `first_tick`. On failure `track` stands at the event
// that is wrong, and the message is the cause alone.
TwStatus tw_timeline_add_track(TwTimeline *timeline, TwMidiBytes *track, uint64_t first_tick, TwError *error);
