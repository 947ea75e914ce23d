#include "host/cli/play/frame_clock.h"

#include <math.h>

static const double WINDOW_S = 0.25;
static const double DROPOUT_S = 0.002;  // A window that lags by more has lost frames; by less, clocks drift.
static const double SMOOTHING = 0.25;

FrameClock frame_clock(int rate)
{
    return (FrameClock){.rate = rate, .lag = INFINITY, .least = INFINITY};
}

void frame_clock_observe(FrameClock *clock, double now_s, uint64_t end_frame, int slack)
{
    const double lag = now_s * clock->rate - (double)end_frame;
    if (lag > clock->lag + slack)
        clock->lag = clock->least = lag;
    clock->least = fmin(clock->least, lag);
    clock->lag = fmin(clock->lag, lag);
    if (end_frame < clock->window_end)
        return;
    const double rise = clock->least - clock->lag;
    clock->lag += rise > DROPOUT_S * clock->rate ? rise : SMOOTHING * rise;
    clock->least = INFINITY;
    clock->window_end = end_frame + (uint64_t)(WINDOW_S * clock->rate);
}

double frame_clock_frame(const FrameClock *clock, double time_s)
{
    return time_s * clock->rate - clock->lag;
}
