// Where sound enters and leaves the graph of a preset's links, for the mallets and pickups that are supplied.
#pragma once

#include "engine/preset/preset.h"

// Both list bodies in rising order, and return how many: at least one.
int tw_find_sources(const TwPreset *preset, int bodies[TW_MAX_BODIES]);
int tw_find_sinks(const TwPreset *preset, int bodies[TW_MAX_BODIES]);
