#include "engine/preset/dial.h"

#include <math.h>

// No power of 0 lies between 1 and 0, so that end is reached in a straight line.
static double combine(const TwDial *dial, double amount, int knob, double turn)
{
    if (turn == 0 || !(dial->knobs >> knob & 1))
        return amount;
    const double end = dial->ends[knob][turn > 0], way = fabs(turn);
    if (dial->adds)
        return amount + way * end;
    return amount * (end > 0 ? pow(end, way) : 1 - way);
}

double tw_dial_amount(const TwDial *dial, const TwTurns *turns)
{
    double amount = dial->adds ? 0 : 1;
    for (int knob = 0; knob < TW_MAX_CONTROLS; knob++)
        amount = combine(dial, amount, knob, turns->of[knob]);
    return amount;
}

TwRange tw_dial_amounts(const TwDial *dial)
{
    TwRange range = {dial->adds ? 0 : 1, dial->adds ? 0 : 1};
    for (int knob = 0; knob < TW_MAX_CONTROLS; knob++) {
        const double low = range.low, high = range.high;
        range.low = fmin(low, fmin(combine(dial, low, knob, -1), combine(dial, low, knob, 1)));
        range.high = fmax(high, fmax(combine(dial, high, knob, -1), combine(dial, high, knob, 1)));
    }
    return range;
}

// A value that the physics chose may lie outside the range already.
double tw_dial_apply(const TwDial *dial, double amount, double value)
{
    if (!dial)
        return value;
    const double moved = dial->adds ? value + amount : value * amount;
    return fmin(fmax(moved, fmin(dial->min, value)), fmax(dial->max, value));
}

double tw_dial_gain(const TwDial *dial, const TwTurns *turns, double gain_db)
{
    return dial ? pow(10, (tw_dial_turn(dial, turns, gain_db) - gain_db) / 20) : 1;
}
