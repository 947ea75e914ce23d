#include "host/cli/play/stage.h"

#include "base/error.h"
#include "host/cli/render_loop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double MOST_DEFERRED_S = 0.25;  // A program may never get an engine.

typedef struct Cues {
    const TwEvent *song;
    const Arrival *arrivals;
    size_t n_song, n_arrivals;
} Cues;

TwStatus stage_new(const StagePlan *plan, Stage **stage, TwError *error)
{
    Stage *made = *stage = calloc(1, sizeof *made);
    if (!made)
        return TW_OUT_OF_MEMORY(error);
    made->plan = *plan;
    made->clock = frame_clock(plan->rate);
    made->fade_start = plan->n_frames ? plan->n_frames : UINT64_MAX;
    made->events =
        calloc(MAX_DESK_EVENTS + TW_MAX_TUNING_EVENTS + 2 * BLOCK_ARRIVALS + plan->performance->n_events,
               sizeof *made->events);
    made->file_input = calloc((size_t)(plan->block * plan->n_input_channels) + 1, sizeof *made->file_input);
    made->song = *plan->performance;
    made->song.events = calloc(made->song.n_events + 1, sizeof *made->song.events);
    made->tunings = tw_tunings_new();
    if (!made->events || !made->tunings || !made->file_input || !made->song.events)
        return TW_OUT_OF_MEMORY(error);
    memcpy(made->song.events, plan->performance->events, made->song.n_events * sizeof *made->song.events);
    return deck_init(&made->deck, plan->rate, plan->block, plan->n_input_channels, error);
}

void stage_free(Stage *stage)
{
    if (!stage)
        return;
    deck_clear(&stage->deck);
    tw_tunings_free(stage->tunings);
    free(stage->events);
    free(stage->song.events);
    free(stage->file_input);
    free(stage);
}

static void follow_program(Stage *stage, TwEvent event)
{
    if ((event.status & 0xF0) != PROGRAM_CHANGE || event.data1 >= stage->plan.n_programs)
        return;
    if (stage->n_deferred == 0)
        stage->defer_until = stage->frame + (uint64_t)(MOST_DEFERRED_S * stage->plan.rate);
    stage->deck.wanted = event.data1;
}

// A program change takes effect from the start of its block, so that no note near it is cut off. Returns how
// many events a new engine needs to catch up.
static size_t change_engine(Stage *stage, Cues cues)
{
    for (size_t i = 0; i < cues.n_song; i++)
        follow_program(stage, cues.song[i]);
    for (size_t i = 0; i < cues.n_arrivals; i++)
        follow_program(stage, cues.arrivals[i].event);
    if (!deck_swap(&stage->deck))
        return 0;
    if (stage->deck.leaving)
        stage->late_before += tw_live_counters(stage->deck.leaving->live).late_blocks;
    const size_t n_events =
        desk_replay(&stage->desk, &atomic_load(&stage->deck.playing)->wiring, stage->events);
    return n_events + tw_tunings_replay(stage->tunings, stage->events + n_events);
}

// Takes the earlier of the song's next event and the next live one.
static Arrival take_cue(Cues *cues)
{
    if (cues->n_song == 0 || (cues->n_arrivals > 0 && cues->arrivals->event.frame < cues->song->frame)) {
        cues->n_arrivals--;
        return *cues->arrivals++;
    }
    cues->n_song--;
    return (Arrival){.event = *cues->song++};
}

static size_t merge(Stage *stage, const Wiring *wiring, Cues cues, TwEvent *events)
{
    size_t n_events = 0;
    while (cues.n_song + cues.n_arrivals > 0) {
        Arrival next = take_cue(&cues);
        if (next.knob && !desk_aim(&stage->desk, wiring, next.knob, &next.event))
            continue;
        desk_follow(&stage->desk, wiring, next.event);
        tw_tunings_follow(stage->tunings, next.event);
        events[n_events++] = next.event;
    }
    return n_events;
}

// Keeps the cues for the wanted program, if that has to wait for a fade or for its engine.
static bool defer(Stage *stage, const Engine *playing, Cues cues)
{
    if (playing->program == stage->deck.wanted || stage->frame >= stage->defer_until ||
        stage->n_deferred + cues.n_song + cues.n_arrivals > BLOCK_ARRIVALS)
        return false;
    while (cues.n_song + cues.n_arrivals > 0) {
        Arrival next = take_cue(&cues);
        next.event.frame = 0;
        stage->deferred[stage->n_deferred++] = next;
    }
    return true;
}

static size_t gather_events(Stage *stage, size_t n_frames)
{
    Cues cues = {.arrivals = stage->arrivals};
    cues.song = performance_take(&stage->song, stage->frame, n_frames, &cues.n_song);
    cues.n_arrivals =
        inbox_take(stage->plan.inbox, &stage->clock, stage->frame, n_frames, stage->arrivals, BLOCK_ARRIVALS);
    size_t n_events = change_engine(stage, cues);
    const Engine *playing = atomic_load(&stage->deck.playing);
    if (defer(stage, playing, cues))
        return n_events;
    const Cues deferred = {.arrivals = stage->deferred, .n_arrivals = stage->n_deferred};
    stage->n_deferred = 0;
    n_events += merge(stage, &playing->wiring, deferred, stage->events + n_events);
    return n_events + merge(stage, &playing->wiring, cues, stage->events + n_events);
}

static void raise_to(_Atomic float *meter, float value)
{
    if (value > atomic_load_explicit(meter, memory_order_relaxed))
        atomic_store_explicit(meter, value, memory_order_relaxed);
}

// A block that took too long and one that came too late are mostly the same block.
static void move_meters(Stage *stage, const Engine *engine, TwLiveCounters counters, const float *stereo,
                        size_t n_frames)
{
    Meters *meters = &stage->meters;
    const double deadline_us = block_period_us(stage->plan.block, stage->plan.rate);
    for (TwBlockTime time; tw_live_take_time(engine->live, &time);) {
        times_add(&stage->times, time.request_us + time.compute_us, deadline_us);
        raise_to(&meters->load, (time.request_us + time.compute_us) / (float)deadline_us);
    }
    for (size_t i = 0; i < 2 * n_frames; i++)
        raise_to(&meters->peak[i % 2], fabsf(stereo[i]));
    for (int i = 0; i < engine->wiring.n_controls; i++)
        meters->controls[i] = desk_position(&stage->desk, engine->wiring.knobs[i]);
    const uint64_t n_late = stage->late_before + counters.late_blocks;
    meters->n_misses = n_late > stage->times.misses ? n_late : stage->times.misses;
    meters->voices = counters.engine.sounding_voices;
    meters->n_frames = stage->frame + n_frames;
}

// An engine counts as silent when it has been asked for its last sound, which then takes its latency to come.
static void find_ending(Stage *stage, const Engine *engine, bool is_silent, uint64_t end_frame)
{
    const StagePlan *plan = &stage->plan;
    const uint64_t song_end = plan->performance->end_frame;
    const uint64_t played = song_end > stage->input_end ? song_end : stage->input_end;
    if (stage->fade_start > stage->frame && atomic_load(&stage->is_stopping))
        stage->fade_start = stage->frame;
    if (stage->fade_start != UINT64_MAX || !plan->ends_in_silence || end_frame <= played)
        return;
    stage->is_tail_cut = end_frame - played > (uint64_t)MAX_TAIL_SECONDS * (uint64_t)plan->rate;
    if (is_silent || stage->is_tail_cut)
        stage->fade_start = end_frame + (uint64_t)tw_live_info(engine->live).latency_frames;
}

// The fade after an exact length is heard, and not recorded.
static void fade_and_record(Stage *stage, float *stereo, size_t n_frames)
{
    const uint64_t first = stage->frame, length = stage->plan.n_frames;
    for (size_t i = 0; i < 2 * n_frames && first + n_frames > stage->fade_start; i++) {
        const uint64_t frame = first + i / 2;
        stereo[i] *= deck_fade(&stage->deck, (double)frame - (double)stage->fade_start);
    }
    if (length == 0 || first + n_frames <= length)
        tapes_record(stage->plan.tapes, stereo, n_frames);
    else if (first < length)
        tapes_record(stage->plan.tapes, stereo, (size_t)(length - first));
}

void stage_process(void *user, const float *input, float *stereo, size_t n_frames, double now_s)
{
    Stage *stage = user;
    if (atomic_load(&stage->is_finished)) {
        memset(stereo, 0, 2 * n_frames * sizeof *stereo);
        return;
    }
    const uint64_t end_frame = stage->frame + n_frames;
    frame_clock_observe(&stage->clock, now_s, end_frame, atomic_load(&stage->slack));
    if (stage->plan.tapes->input) {
        input = stage->file_input;
        if (tapes_read(stage->plan.tapes, stage->file_input, n_frames))
            stage->input_end = end_frame;
    }
    const size_t n_events = gather_events(stage, n_frames);
    deck_process(&stage->deck, stage->events, n_events, input, stereo, n_frames);

    const Engine *engine = atomic_load(&stage->deck.playing);
    const TwLiveCounters counters = tw_live_counters(engine->live);
    find_ending(stage, engine, counters.engine.silent && stage->n_deferred == 0, end_frame);
    fade_and_record(stage, stereo, n_frames);
    move_meters(stage, engine, counters, stereo, n_frames);
    stage->frame = end_frame;
    if (end_frame > stage->fade_start && end_frame - stage->fade_start >= stage->deck.fade_frames)
        atomic_store(&stage->is_finished, true);
}
