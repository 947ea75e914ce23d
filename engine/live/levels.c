#include "engine/live/levels.h"

#include <math.h>

#define GLIDE_S 0.02
#define MOST_GAIN 1e3F
#define LEAST_MIX 1e-3

void tw_levels_init(TwLevels *levels, int rate, double preset_mix)
{
    *levels = (TwLevels){.full_wet = (float)(1 / fmax(preset_mix, LEAST_MIX)),
                         .glide_frames = (int)(GLIDE_S * rate)};
    tw_levels_aim(levels, 1, 0.5F, true);
}

// Each half of the mix is a cross-fade between the preset's own balance and one end.
void tw_levels_aim(TwLevels *levels, float gain, float mix, bool at_once)
{
    if (gain == levels->gain && mix == levels->mix)
        return;
    levels->gain = gain;
    levels->mix = mix;
    gain = fminf(fmaxf(gain, 0), MOST_GAIN);
    const float turn = isnan(mix) ? 0 : fminf(fmaxf(2 * mix - 1, -1), 1), own = 1 - fabsf(turn);
    const TwBlend aim = {gain * (own + fmaxf(turn, 0) * levels->full_wet), gain * own,
                         gain * fmaxf(-turn, 0)};
    if (at_once || levels->frames_left == 0)
        levels->now = at_once ? aim : levels->aim;
    levels->frames_left = at_once ? 0 : levels->glide_frames;
    levels->aim = aim;
}
