#include "host/cli/play/inbox.h"

#include <math.h>
#include <stdlib.h>

Inbox *inbox_new(void)
{
    Inbox *inbox = calloc(1, sizeof *inbox);
    for (int i = 0; inbox && i < N_SOURCES; i++) {
        if (tw_fifo_init(&inbox->sources[i].arrivals, sizeof(Arrival), SOURCE_EVENTS, NULL)) {
            inbox_free(inbox);
            return NULL;
        }
    }
    return inbox;
}

void inbox_free(Inbox *inbox)
{
    for (int i = 0; inbox && i < N_SOURCES; i++)
        tw_fifo_clear(&inbox->sources[i].arrivals);
    free(inbox);
}

void source_send(Source *source, Arrival arrival)
{
    const bool is_releasing = atomic_load(&source->is_releasing);
    if (!is_releasing && tw_fifo_write(&source->arrivals, &arrival, 1))
        return;
    source->n_dropped++;
    if (!is_releasing)
        source_release(source);
}

void source_release(Source *source)
{
    atomic_store(&source->is_releasing, true);
}

// The source whose next event came first, if that is due before end_frame.
static Source *earliest(Inbox *inbox, const FrameClock *clock, double end_frame)
{
    Source *first = NULL;
    for (Source *source = inbox->sources; source < inbox->sources + N_SOURCES; source++) {
        const Arrival *next = tw_fifo_peek(&source->arrivals);
        if (next && frame_clock_frame(clock, next->time_s) < end_frame) {
            end_frame = frame_clock_frame(clock, next->time_s);
            first = source;
        }
    }
    return first;
}

// The flag is read first: whatever was sent before it was set is then in the ring, or already taken.
static size_t take_releases(Source *source, uint32_t frame, Arrival *taken, size_t most)
{
    if (!atomic_load(&source->is_releasing) || tw_fifo_peek(&source->arrivals))
        return 0;
    size_t n_taken = 0;
    for (TwEvent event; n_taken < most && held_release(&source->held, &event);) {
        event.frame = frame;
        taken[n_taken++] = (Arrival){.event = event};
    }
    if (n_taken < most)
        atomic_store(&source->is_releasing, false);
    return n_taken;
}

size_t inbox_take(Inbox *inbox, const FrameClock *clock, uint64_t first_frame, size_t n_frames,
                  Arrival *taken, size_t most)
{
    size_t n_taken = 0;
    uint32_t frame = 0;
    for (Source *source;
         n_taken < most && (source = earliest(inbox, clock, (double)(first_frame + n_frames)));) {
        Arrival *arrival = &taken[n_taken++];
        tw_fifo_read(&source->arrivals, arrival, 1);
        frame = (uint32_t)fmax(frame, frame_clock_frame(clock, arrival->time_s) - (double)first_frame);
        arrival->event.frame = frame;
        held_follow(&source->held, arrival->event);
    }
    for (int i = 0; i < N_SOURCES; i++)
        n_taken += take_releases(&inbox->sources[i], frame, taken + n_taken, most - n_taken);
    return n_taken;
}

uint64_t inbox_dropped(const Inbox *inbox)
{
    uint64_t count = 0;
    for (int i = 0; i < N_SOURCES; i++)
        count += inbox->sources[i].n_dropped;
    return count;
}
