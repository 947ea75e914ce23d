// Ports cannot move, so a place that knobs move has several: stops along its way.
#pragma once

#include "engine/instrument/grid.h"
#include "engine/instrument/instrument.h"

// Gives every such place its dial, and the number and spacing of its stops.
void tw_lay_stops(TwInstrument *instrument);

// A site moved along every axis, but kept on the body.
TwSite tw_site_shifted(TwSite site, const TwModel *model, double shift);

// Whether any stop of one touches the same point as any of the other.
bool tw_places_can_meet(const TwInstrument *instrument, const TwPlace *one, const TwPlace *other, int key);
