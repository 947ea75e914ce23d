// Choosing a grid. The finest stable one has the widest band and the least dispersion.
#pragma once

#include "engine/physics/model.h"

// Gives the model these cells, and says whether it is stable on them.
bool tw_spacing_try(TwModel *model, const int cells[2]);

// Gives the model the finest stable grid of nearly square cells, with at most max_cells along its longer
// axis. False, and the coarsest grid, if none is stable.
bool tw_spacing_choose(TwModel *model, int max_cells);
