// Sends whose gains and places follow the knobs.
#pragma once

#include "engine/play/record.h"

enum {
    TW_MAX_SHARES = 4,  // Two neighbours before a tick, and two after.
};

// A gain at the start of this tick, and at its end.
typedef struct TwSwing {
    float from, to;
} TwSwing;

// The ports that stand for a place, and how much of it each takes.
typedef struct TwShares {
    int n;
    int ports[TW_MAX_SHARES];
    TwSwing weights[TW_MAX_SHARES];
} TwShares;

static inline TwSwing tw_swing_times(TwSwing a, TwSwing b)
{
    return (TwSwing){a.from * b.from, a.to * b.to};
}

// `gain`, which stands for `gain_db`, as a part's knobs change it.
TwSwing tw_swing_of(const TwKnobs *knobs, const TwDials *dials, double gain_db, double gain);

// Of a place that a knob has turned.
TwShares tw_shares_turned(const TwKnobs *knobs, const TwPlace *place, int key);

static inline TwShares tw_shares_of(const TwKnobs *knobs, const TwPlace *place, int key)
{
    if (place->dial && (place->dial->knobs & knobs->turned))
        return tw_shares_turned(knobs, place, key);
    return (TwShares){1, {place->port[key]}, {{1, 1}}};
}

// While a gain swings, no stretch crosses a tick. The line depends on absolute times alone.
TwGlide tw_swung(TwGlide glide, TwSwing swing, int64_t since);

// The product of a glide and a swing, over the whole stretch.
static inline TwSend tw_send_of(const TwVoiceStretch *stretch, int source, TwGlide glide, TwSwing swing)
{
    const int64_t time = stretch->until - stretch->end;
    return (TwSend){source, stretch->begin, stretch->end,
                    swing.from == swing.to
                        ? tw_glide_ramp(glide, time, swing.to)
                        : tw_glide_ramp(tw_swung(glide, swing, stretch->voice->since), time, 1),
                    0};
}
