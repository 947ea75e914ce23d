// A host's gain and mix, which glide to where they are set.
#pragma once

#include <stdbool.h>

// What a frame takes of the pickups, of the preset's dry signal and of the input itself.
typedef struct TwBlend {
    float wet, dry, input;
} TwBlend;

typedef struct TwLevels {
    float full_wet;   // The factor that undoes the preset's `mix`.
    float gain, mix;  // As they were last given.
    int glide_frames, frames_left;
    TwBlend now, aim;
} TwLevels;

void tw_levels_init(TwLevels *levels, int rate, double preset_mix);

// As tw_live_set_levels().
void tw_levels_aim(TwLevels *levels, float gain, float mix, bool at_once);

static inline TwBlend tw_levels_next(TwLevels *levels)
{
    if (levels->frames_left == 0)
        return levels->aim;
    const float part = 1 / (float)levels->frames_left--;
    TwBlend *now = &levels->now;
    now->wet += part * (levels->aim.wet - now->wet);
    now->dry += part * (levels->aim.dry - now->dry);
    now->input += part * (levels->aim.input - now->input);
    return *now;
}
