#include "host/cli/live/tally.h"

#include <math.h>

static void add_stall(Tally *tally, double stall_us)
{
    if (stall_us <= STALL_US)
        return;
    tally->stalls++;
    tally->longest_stall_us = fmax(tally->longest_stall_us, stall_us);
}

// A back end elsewhere goes on working while this thread stalls, so its own time must have fitted too.
static bool is_missed_by_stall(const Tally *tally, Turn turn, double stall_us)
{
    const Lap lap = turn.lap;
    return lap.time_us > tally->period_us && lap.time_us - stall_us <= tally->period_us &&
           (turn.is_inline || lap.own.request_us + lap.own.compute_us <= tally->period_us);
}

static void add_activity(Tally *tally, TwCounters counters)
{
    const int voices = counters.sounding_voices;
    if (tally->times.count == 0 || voices < tally->least_voices)
        tally->least_voices = voices;
    if (voices > tally->most_voices)
        tally->most_voices = voices;
    tally->voices_sum += (uint64_t)voices;
    tally->silent_blocks += counters.cell_updates == tally->counters.cell_updates;
    tally->counters = counters;
}

void tally_add(Tally *tally, Turn turn, TwCounters counters)
{
    const double stall_us = fmax(turn.lap.stalled_us, turn.preempted_us);
    add_stall(tally, turn.late_us);
    add_stall(tally, stall_us);
    tally->misses_in_stalls += is_missed_by_stall(tally, turn, stall_us);
    add_activity(tally, counters);
    if (tally->times.count == 0)
        tally->first_us = turn.lap.time_us;
    times_add(&tally->times, turn.lap.time_us, tally->period_us);
    times_add(&tally->compute, turn.lap.own.compute_us, tally->period_us);
    times_add(&tally->request, turn.lap.own.request_us, tally->period_us);
}

uint64_t next_period(uint64_t period, double elapsed)
{
    const uint64_t current = (uint64_t)elapsed;
    return current > period ? current : period + 1;
}
