// A body with its knobs turned. Its size, mass and grid stay as they are, so a change of pitch is a bend.
#pragma once

#include "engine/physics/model.h"

// The change of pitch goes into `detune_cents`.
TwModel tw_model_turned(const TwModel *model, const TwTurns *turns);

// Whether a knob changes the frequency of any mode.
bool tw_model_retunes(const TwModel *model);

// At every bend and damping, over all that its knobs can do together.
bool tw_model_stable(const TwModel *model);

// With its knobs set for the most loss.
TwModel tw_model_deadest(const TwModel *model);
