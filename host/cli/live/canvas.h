// A body's picture as square pixels of a few shades. It knows nothing of terminals.
#pragma once

#include "tautwave.h"

enum {
    DARKEST_SHADE = 6,  // Shades run from 0, fastest downwards, through this, at rest,
    N_SHADES = 13,      // to N_SHADES - 1, fastest upwards.
    NO_SHADE = N_SHADES,
};

typedef struct Canvas {
    const TwPicture *picture;
    float full_scale;              // Metres a second; positive.
    int left, top, width, height;  // Where the body lies.
} Canvas;

// The largest speed in the picture.
float picture_peak(const TwPicture *picture);

// Centres a surface, as large as fits at its own aspect. A string is a curve across the whole area.
Canvas canvas_fit(const TwPicture *picture, float full_scale, int width, int height);

// NO_SHADE outside the body.
int canvas_shade(const Canvas *canvas, int x, int y);
