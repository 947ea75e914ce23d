// A linear spring between two taps. Its state is its force, which pushes `to` and pulls `from`.
//
// The step is explicit. It is stable at any stiffness K because each end's cells carry K k^2 / (2 - drag) of
// extra mass, or a little more, which their mobility holds.
//
// The includer defines TwReal.
#pragma once

#include "kernels/attributes.h"
#include "kernels/work.h"

TW_INLINE bool tw_coupling_holds(const TwCoupling *coupling, int frame)
{
    return coupling->begin <= frame && frame < coupling->end;
}

// The force during a frame, from the one that the last frame left.
TW_INLINE TwReal tw_spring_force(const TwCoupling *coupling, int frame, const TwReal *left)
{
    return coupling->fresh && frame == coupling->begin ? 0 : *left;
}

TW_INLINE TwReal tw_spring_next(const TwCoupling *coupling, TwReal force, TwReal from, TwReal to)
{
    return force + coupling->stiffness * (from - to);
}
