// Asking a live engine for blocks at the pace of an audio device.
#pragma once

#include "host/cli/live/drill.h"
#include "host/cli/live/tally.h"

// Plays a stretch of silence, which is not counted, and then the drill for `seconds` on the clock or until
// Ctrl-C. `tally` is all zeros. [setup]
TwStatus pace_run(TwLive *live, Drill *drill, int block, double seconds, Tally *tally, TwError *error);
