// Seeded storms of events and input, on instruments that between them use every part of the player.
#pragma once

#include "tests/playing/stage.h"

enum {
    N_STORM_PRESETS = 6,
    N_STORM_DENSITIES = 3,
    N_STORMS = N_STORM_PRESETS * N_STORM_DENSITIES,
    STORM_CHANNELS = 2,  // Of input, and of output.
    STORM_FRAMES = 20000,
};

// Its events and input last until the next call.
Take storm(int index);

// Renders a storm into `output`, in calls whose lengths go round a list. It allocates nothing.
TwStatus storm_render(TwEngine *engine, const Take *take, const size_t *lengths, int n_lengths,
                      float *output);
