// The clock that stamps audio callbacks and live events.
#pragma once

#include "kernels/clock.h"

// [any]
static inline double tw_clock_seconds(void)
{
    return 1e-6 * tw_clock_us();
}

// For less than a second; a signal ends it early. [setup]
static inline void tw_clock_sleep(double seconds)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
}
