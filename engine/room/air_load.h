// The mass that a room's air adds to a mode of a head, found by pushing the air with that mode's shape.
//
// A short run stands in for the room: only the air near the head, on cells that are as fine as time allows.
// Other heads are left out, except that one which closes a cylinder is rigid.
#pragma once

#include "engine/room/room.h"

typedef struct TwAirLoad {
    double rate;
    double *response;  // For free(). Its transform is the added mass, but for the spring's.
    double spring;     // The steady rise in a step, which has been taken out of the response.
    int n_steps;
} TwAirLoad;

// `at_m` is the head's centre, and `shape` has a value for each point of the seat's model, by rows.
TwStatus tw_air_load_find(const TwBodySpec *room, const TwRoomGrid *grid, TwSeat seat, const double at_m[3],
                          const double *shape, TwAirLoad *load, TwError *error);

// In kilograms for each square metre. It is below 0 where the air is a spring.
double tw_air_load_at(const TwAirLoad *load, double hz);
