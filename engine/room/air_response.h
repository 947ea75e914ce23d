// The short run that finds an air load: a head sets off in a room, and the air holds it back.
#pragma once

#include "engine/room/air_load.h"

// The run lasts while sound crosses the head this often. Half as long would blur the resonance of a kettle
// into its timpani's top keys.
enum {
    TW_AIR_CROSSINGS = 40
};

// Allocates and fills the load's `response` for the room's one head, with neither spring nor window taken
// out. False if memory runs out.
bool tw_air_respond(const TwRoom *room, const TwModel *model, const double *shape, TwAirLoad *load);
