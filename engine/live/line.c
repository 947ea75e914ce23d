#include "base/pages.h"
#include "engine/live/inside.h"
#include "kernels/attributes.h"

#include <math.h>
#include <stdlib.h>

// One channel goes to both sides. More are spread from left to right at constant power.
static void spread_channels(TwLive *live, int n_channels)
{
    for (int c = 0; c < n_channels; c++) {
        const double right = n_channels > 1 ? (double)c / (n_channels - 1) : 0;
        live->spread[c][0] = (float)sin((1 - right) * M_PI / 2);
        live->spread[c][1] = n_channels > 1 ? (float)sin(right * M_PI / 2) : 1;
    }
}

bool tw_line_open(TwLive *live)
{
    const TwInstrument *instrument = live->engine->instrument;
    spread_channels(live, instrument->n_channels);
    tw_guard_init(&live->guard, instrument->rate);
    tw_levels_init(&live->levels, instrument->rate, instrument->mix);
    while (live->line_mask < live->latency + live->engine->plan.max_frames)
        live->line_mask = 2 * live->line_mask + 1;
    const size_t n_frames = (size_t)live->line_mask + 1;
    live->line = calloc(n_frames, sizeof *live->line);
    if (live->line)
        tw_touch_pages(live->line, n_frames * sizeof *live->line);
    return live->line;
}

void tw_line_put_dry(TwLive *live, int n_frames)
{
    const TwEngine *engine = live->engine;
    const int n_sides = tw_min(engine->instrument->n_channels, 2);
    const bool has_input = engine->n_input_channels > 0;
    const int64_t first = live->now, mask = live->line_mask;
    TwLineFrame *line = live->line;
    for (int i = 0; i < n_frames; i++) {
        const TwBlend shares = tw_levels_next(&live->levels);
        TwLineFrame *frame = &line[(first + i) & mask];
        *frame = (TwLineFrame){.wet_gain = shares.wet};
        for (int side = 0; side < 2 && has_input; side++)
            frame->sound[side] = shares.dry * tw_call_dry(engine, i, n_sides > 1 ? side : 0, n_sides) +
                                 (shares.input > 0 ? shares.input * tw_call_input(engine, i, side, 2) : 0);
    }
}

void tw_line_put_gap(TwLive *live, int n_frames)
{
    for (int i = 0; i < n_frames; i++)
        live->line[(live->now + i) & live->line_mask].ready = false;
}

void tw_line_add_wet(TwLive *live, const TwAwaited *awaited, const float *buses)
{
    const TwPlan *plan = &live->engine->plan;
    const float *output = tw_aligner_mix(&live->engine->aligner, buses, awaited->n_frames);
    const int64_t too_late = live->now - live->latency - awaited->frame;
    const int64_t first = awaited->frame, mask = live->line_mask;
    TwLineFrame *line = live->line;
    for (int c = 0; c < live->engine->instrument->n_channels; c++) {
        const float left = live->spread[c][0], right = live->spread[c][1];
        const float *channel = output + (ptrdiff_t)c * plan->max_frames;
        for (int64_t i = too_late > 0 ? too_late : 0, end = awaited->n_frames; i < end; i++) {
            TwLineFrame *frame = &line[(first + i) & mask];
            const float wet = frame->wet_gain * channel[i];
            frame->sound[0] += left * wet;
            frame->sound[1] += right * wet;
            frame->ready = true;
        }
    }
}

bool tw_line_play(TwLive *live, int n_frames, float *stereo)
{
    static const TwLineFrame before_the_start = {.ready = true};
    const int64_t first = live->now - live->latency, muted_until = live->muted_until, mask = live->line_mask;
    const TwLineFrame *line = live->line;
    bool all_ready = true;
    live->now += n_frames;
    for (int i = 0; i < n_frames; i++) {
        const TwLineFrame *frame = first + i < muted_until ? &before_the_start : &line[(first + i) & mask];
        tw_guard_pass(&live->guard, frame->ready ? frame->sound : NULL, stereo + 2 * i);
        all_ready &= frame->ready;
    }
    return all_ready;
}
