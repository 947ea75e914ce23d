#include "host/cli/live/canvas.h"

#include <math.h>

enum {
    FAINTEST_CURVE = 2  // Shades from the darkest, so that a still string can be seen.
};

float picture_peak(const TwPicture *picture)
{
    float peak = 0;
    for (int i = 0; i < picture->width * picture->height; i++)
        if (isfinite(picture->points[i]))
            peak = fmaxf(peak, fabsf(picture->points[i]));
    return peak;
}

Canvas canvas_fit(const TwPicture *picture, float full_scale, int width, int height)
{
    Canvas canvas = {picture, full_scale, 0, 0, width, height};
    if (picture->height > 1) {
        canvas.width = (int)fminf((float)width, fmaxf(1, roundf((float)height * picture->aspect)));
        canvas.height = (int)fminf((float)height, fmaxf(1, roundf((float)width / picture->aspect)));
        canvas.left = (width - canvas.width) / 2;
        canvas.top = (height - canvas.height) / 2;
    }
    return canvas;
}

static float scaled(const Canvas *canvas, float velocity)
{
    return fmaxf(-1, fminf(1, velocity / canvas->full_scale));
}

// From -1 to 1, at a pixel's left edge.
static float curve_at(const Canvas *canvas, int x)
{
    const int last = canvas->picture->width - 1;
    const float place = (float)(x * last) / (float)canvas->width;
    const int before = (int)place;
    const float *points = canvas->picture->points;
    const float step = before < last ? points[before + 1] - points[before] : 0;
    return scaled(canvas, points[before] + (place - (float)before) * step);
}

static int row_of(const Canvas *canvas, float value)
{
    return (int)lroundf((1 - value) / 2 * (float)(canvas->height - 1));
}

// Each column is filled from the curve's height at its left edge to that at its right, so there are no gaps.
static int curve_shade(const Canvas *canvas, int x, int y)
{
    const int from = row_of(canvas, curve_at(canvas, x)), to = row_of(canvas, curve_at(canvas, x + 1));
    if (y != from && (y - from) * (y - to) >= 0)
        return NO_SHADE;
    const float value = 1 - (float)(2 * y + 1) / (float)canvas->height;
    const int depth = FAINTEST_CURVE + (int)lroundf(fabsf(value) * (DARKEST_SHADE - FAINTEST_CURVE));
    return DARKEST_SHADE + (value < 0 ? -depth : depth);
}

static int surface_shade(const Canvas *canvas, int x, int y)
{
    const TwPicture *picture = canvas->picture;
    const int column = (2 * x + 1) * picture->width / (2 * canvas->width);
    const int row = (2 * y + 1) * picture->height / (2 * canvas->height);
    const float velocity = picture->points[row * picture->width + column];
    if (isnan(velocity))
        return NO_SHADE;
    // The power brings out ripples beside a much faster spot.
    const float value = scaled(canvas, velocity);
    return DARKEST_SHADE + (int)lroundf(copysignf(powf(fabsf(value), 0.7f), value) * DARKEST_SHADE);
}

int canvas_shade(const Canvas *canvas, int x, int y)
{
    x -= canvas->left;
    y -= canvas->top;
    if (canvas->picture->width == 0 || x < 0 || x >= canvas->width || y < 0 || y >= canvas->height)
        return NO_SHADE;
    return canvas->picture->height == 1 ? curve_shade(canvas, x, y) : surface_shade(canvas, x, y);
}
