#include "host/cli/performance.h"

#include "base/error.h"
#include "host/common/held.h"
#include "host/common/sieve.h"

#include <math.h>
#include <stdlib.h>

typedef struct Cue {
    uint64_t frame;
    size_t order;  // Among those of one frame.
    TwEvent event;
} Cue;

typedef struct CueList {
    Cue *cues;
    size_t n_cues;
    int rate;
} CueList;

Note default_note(int key)
{
    return (Note){.key = (uint8_t)key, .velocity = 100, .length_s = 1.0};
}

static uint64_t frame_at(const CueList *list, double time_s)
{
    return (uint64_t)llround(time_s * list->rate);
}

static void add(CueList *list, uint64_t frame, int status, int data1, int data2)
{
    const TwEvent event = {.status = (uint8_t)status, .data1 = (uint8_t)data1, .data2 = (uint8_t)data2};
    list->cues[list->n_cues] = (Cue){frame, list->n_cues, event};
    list->n_cues++;
}

// Returns where it ends.
static size_t add_sysex(CueList *list, const TwSong *song, size_t first)
{
    uint8_t bytes[TW_MAX_SYSEX_BYTES];
    size_t n_bytes = 0;
    for (; song->events[first + n_bytes].status == TW_SYSEX_BYTE; n_bytes++)
        bytes[n_bytes] = song->events[first + n_bytes].data1;
    TwEvent events[TW_MAX_SYSEX_EVENTS];
    const size_t n_events = tw_sysex_events(0, bytes, n_bytes, events);
    for (size_t i = 0; i < n_events; i++)
        add(list, frame_at(list, song->events[first].time_s), events[i].status, events[i].data1,
            events[i].data2);
    return first + n_bytes;
}

// For each channel and key, the cue of a note that began while the key was down; else NULL.
typedef Cue *Restrikes[MIDI_CHANNELS][TW_KEYS];

// A file may have a note's end after the start of the next on its key, in the same instant, as when two
// tracks share a channel. The end then goes first, or it would cut off the wrong note.
static void add_song_event(CueList *list, uint64_t frame, TwEvent event, Held *held, Restrikes restrikes)
{
    const int kind = event.status & 0xF0, channel = event.status & 0x0F;
    Cue **restrike = &restrikes[channel][event.data1];
    if (is_note_on(event.status, event.data2)) {
        *restrike = held->down[channel][event.data1][0] ? &list->cues[list->n_cues] : NULL;
    } else if ((kind == NOTE_ON || kind == NOTE_OFF) && *restrike) {
        const TwEvent start = (*restrike)->event;
        if ((*restrike)->frame == frame) {
            (*restrike)->event = event;
            event = start;
        }
        *restrike = NULL;
    }
    held_follow(held, event);
    add(list, frame, event.status, event.data1, event.data2);
}

static void add_song(CueList *list, const TwSong *song, uint16_t channels)
{
    Held held = {0};
    Restrikes restrikes = {0};
    Sieve sieve = {.channels = channels};
    for (size_t i = 0; i < song->n_events; i++) {
        const TwSongEvent given = song->events[i];
        const TwEvent event = {0, given.status, given.data1, given.data2};
        if (event.status == TW_SYSEX_BYTE)
            i = add_sysex(list, song, i);
        else if (sieve_passes(&sieve, event))
            add_song_event(list, frame_at(list, given.time_s), event, &held, restrikes);
    }
    for (TwEvent event; held_release(&held, &event);)
        add(list, frame_at(list, song->length_s), event.status, event.data1, event.data2);
}

// The ends go first, so that a note which ends where the next one of its key starts does not cut that off.
// No note may then end in the frame of its own start.
static void add_notes(CueList *list, const Note *notes, size_t n_notes)
{
    for (size_t i = 0; i < n_notes; i++) {
        const uint64_t start = frame_at(list, notes[i].start_s);
        const uint64_t end = frame_at(list, notes[i].start_s + notes[i].length_s);
        add(list, end > start ? end : start + 1, NOTE_OFF | notes[i].channel, notes[i].key, RELEASE_VELOCITY);
    }
    for (size_t i = 0; i < n_notes; i++)
        add(list, frame_at(list, notes[i].start_s), NOTE_ON | notes[i].channel, notes[i].key,
            notes[i].velocity);
}

static int by_frame(const void *left, const void *right)
{
    const Cue *a = left, *b = right;
    const bool is_earlier = a->frame == b->frame ? a->order < b->order : a->frame < b->frame;
    return a->order == b->order ? 0 : is_earlier ? -1 : 1;
}

static void take_cues(Performance *performance, const CueList *list)
{
    for (size_t i = 0; i < list->n_cues; i++) {
        const Cue cue = list->cues[i];
        performance->events[i] = cue.event;
        performance->frames[i] = cue.frame;
        performance->n_notes += is_note_on(cue.event.status, cue.event.data2);
        if (cue.frame > performance->end_frame)
            performance->end_frame = cue.frame;
    }
    performance->n_events = list->n_cues;
}

// The most events that it can make.
static size_t count_song(const TwSong *song)
{
    enum {
        EVENTS_PER_BYTE = 8  // A dump of twelve offsets tunes every key.
    };
    size_t count = 0;
    for (size_t i = 0; i < song->n_events; i++)
        count += song->events[i].status == TW_SYSEX_BYTE ? EVENTS_PER_BYTE : 1;
    return count;
}

TwStatus performance_arrange(Performance *performance, const Score *score, int rate, TwError *error)
{
    const size_t most = count_song(score->song) + MAX_RELEASES + 2 * score->n_notes;
    CueList list = {.cues = calloc(most, sizeof *list.cues), .rate = rate};
    *performance = (Performance){
        .events = calloc(most, sizeof *performance->events),
        .frames = calloc(most, sizeof *performance->frames),
        .end_frame = frame_at(&list, score->song->length_s),
    };
    if (!list.cues || !performance->events || !performance->frames) {
        free(list.cues);
        return TW_OUT_OF_MEMORY(error);
    }
    add_song(&list, score->song, score->channels);
    add_notes(&list, score->notes, score->n_notes);
    qsort(list.cues, list.n_cues, sizeof *list.cues, by_frame);
    take_cues(performance, &list);
    free(list.cues);
    return TW_OK;
}

void performance_clear(Performance *performance)
{
    free(performance->events);
    free(performance->frames);
    *performance = (Performance){0};
}

void performance_count_keys(const Performance *performance, uint64_t end_frame, int rate,
                            TwKeyUse keys[TW_KEYS])
{
    uint16_t played[TW_KEYS] = {0}, held[TW_KEYS] = {0};  // A bit for each channel.
    for (size_t i = 0; i < performance->n_events && performance->frames[i] < end_frame; i++) {
        const TwEvent event = performance->events[i];
        const int kind = event.status & 0xF0, key = event.data1 % TW_KEYS;
        const uint16_t channel = (uint16_t)(1U << (event.status & 0x0F));
        if (kind != NOTE_ON && kind != NOTE_OFF)
            continue;
        const bool down = kind == NOTE_ON && event.data2 > 0, was_down = held[key] & channel;
        keys[key].notes += down;
        keys[key].channels += down && !(played[key] & channel);
        keys[key].held_s += (down - was_down) * (double)(end_frame - performance->frames[i]) / rate;
        played[key] |= down ? channel : 0;
        held[key] = down ? held[key] | channel : held[key] & (uint16_t)~channel;
    }
}

const TwEvent *performance_take(Performance *performance, uint64_t first_frame, size_t n_frames,
                                size_t *n_events)
{
    const size_t first = performance->n_taken;
    size_t next = first;
    for (; next < performance->n_events && performance->frames[next] < first_frame + n_frames; next++)
        performance->events[next].frame = (uint32_t)(performance->frames[next] - first_frame);
    performance->n_taken = next;
    *n_events = next - first;
    return performance->events + first;
}
