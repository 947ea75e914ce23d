// A gain that eases from one value to another: volume changes, fades, and the force of a pluck.
#pragma once

#include "kernels/attributes.h"
#include "kernels/work.h"

// Exactly `to` once the ramp has ended, so a finished ramp and a constant give the same bits.
TW_INLINE float tw_ramp_at(TwRamp ramp, int frame)
{
    const float unbounded = 1 - (float)(frame - ramp.start) * ramp.per_frame;
    const float left = unbounded < 0 ? 0 : unbounded > 1 ? 1 : unbounded;
    return ramp.to + (ramp.from - ramp.to) * (left * left * (3 - 2 * left));
}
