// A membrane whose outline is drawn: how it lies on a grid, and its lowest mode.
#pragma once

#include "engine/physics/outline.h"

// A body's own copy of its drawing, with the grids that its keys have asked for so far.
typedef struct TwDrawn TwDrawn;

// NULL if memory runs out.
TwDrawn *tw_drawn_new(const struct TwDrawing *drawing);

// Takes NULL too.
void tw_drawn_free(TwDrawn *drawn);

const struct TwDrawing *tw_drawn_drawing(const TwDrawn *drawn);

TwPoint tw_drawn_point(const TwModel *model, int x, int y);

// These two are for set-up. As tw_exact_lowest(); not a number if no grid can carry the outline.
double tw_drawn_exact_lowest(const TwModel *model);

// The q of the grid's lowest mode. Not a number if the grid is too coarse to resemble the outline.
double tw_drawn_lowest(const TwModel *model);
