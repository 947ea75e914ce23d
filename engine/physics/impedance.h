// How hard a body is to move at one place.
#pragma once

#include "engine/physics/model.h"

// Newtons for each metre a second, as if it had no edges. Only a membrane's depends on the frequency.
double tw_impedance(const TwModel *model, double hz);

// The most mass that it can carry at one place before its level changes by about 1 dB.
double tw_slight_load_kg(const TwModel *model);
