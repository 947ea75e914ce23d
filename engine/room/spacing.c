// Chooses a room's grid.
#include "base/error.h"
#include "engine/import/import.h"
#include "engine/room/bulk.h"

#include <math.h>

// Of each axis's Courant number squared, on average. The scheme's bound is 1/3, and the rest is left for
// loss.
static const double most_courant2 = 0.33;

// Of the rate, at the finest spacing: there, waves along an axis travel 2% too slowly.
static const double valid_part = 0.075;

// A model longer than this is no hall, and not in metres. The largest halls are under 300 m.
static const double longest_model = 500;

// Of an extent. A model's corners are in single precision.
static const double model_rounding = 1e-6;

static double component(const TwVector *vector, int axis)
{
    return tw_curve_at(&vector->axis[vector->n_axes > 1 ? axis : 0], 0);
}

static double finest_spacing(const TwRoomGrid *grid)
{
    return grid->wave_speed / grid->rate / sqrt(most_courant2);
}

// Of cells that are chosen.
static double least_spacing(const TwBodySpec *spec, const TwRoomGrid *grid)
{
    const double longest_m = fmax(grid->extent_m[0], fmax(grid->extent_m[1], grid->extent_m[2]));
    return fmax(finest_spacing(grid), spec->max_cells > 0 ? longest_m / spec->max_cells : 0);
}

static int most_cells(const TwRoomGrid *grid, int axis)
{
    return (int)fmin(grid->extent_m[axis] / finest_spacing(grid) * (1 + model_rounding), 1e9);
}

static TwStatus measure_model(const TwBodySpec *spec, TwRoomGrid *grid, TwError *error)
{
    const double *low = spec->triangles->low, *high = spec->triangles->high;
    const double extent[3] = {high[0] - low[0], high[1] - low[1], high[2] - low[2]};
    if (fmin(extent[0], fmin(extent[1], extent[2])) <= 0)
        return TW_REFUSE(error, spec->file.mark, "\"%s\" is flat, so it encloses no air", spec->file.name);
    if (spec->size.n_axes == 0 && spec->triangles->unread.unit)
        return TW_REFUSE(
            error, spec->file.mark,
            "\"%s\" measures %.6g x %.6g x %.6g, in a unit that is not read from this format; give "
            "its length along x as `size`, or export it as glTF",
            spec->file.name, extent[0], extent[1], extent[2]);
    if (spec->size.n_axes == 0 && fmax(extent[0], fmax(extent[1], extent[2])) > longest_model)
        return TW_REFUSE(
            error, spec->file.mark,
            "\"%s\" measures %.6g x %.6g x %.6g, so it seems to be in millimetres, not metres; give "
            "its length along x, as in `size: %.6g mm`",
            spec->file.name, extent[0], extent[1], extent[2], extent[0]);
    for (int axis = 0; axis < 3; axis++) {
        const int given = spec->size.n_axes > 1 ? axis : 0;
        grid->scale[axis] = spec->size.n_axes > 0 ? component(&spec->size, axis) / extent[given] : 1;
        grid->low_m[axis] = low[axis] * grid->scale[axis];
        grid->extent_m[axis] = extent[axis] * grid->scale[axis];
    }
    return TW_OK;
}

static TwStatus measure(const TwBodySpec *spec, TwRoomGrid *grid, TwError *error)
{
    if (spec->triangles)
        return measure_model(spec, grid, error);
    for (int axis = 0; axis < 3; axis++) {
        grid->scale[axis] = 1;
        grid->extent_m[axis] = spec->size.n_axes > 0 ? component(&spec->size, axis)
                                                     : component(&spec->cells, axis) * finest_spacing(grid);
    }
    return TW_OK;
}

// Whether a model has a face in both planes that bound it along an axis, such as a floor and a ceiling.
static bool is_walled(const TwTriangles *triangles, int axis)
{
    const double near = model_rounding * (triangles->high[axis] - triangles->low[axis]);
    bool low = false, high = false;
    for (const TwTriangle *t = triangles->items; t < triangles->items + triangles->n_items; t++) {
        const double a = t->corners[0][axis], b = t->corners[1][axis], c = t->corners[2][axis];
        low = low || fmax(a, fmax(b, c)) <= triangles->low[axis] + near;
        high = high || fmin(a, fmin(b, c)) >= triangles->high[axis] - near;
    }
    return low && high;
}

// Cells are stretched to fill the bounding box where that puts walls in their true places. Along a model's
// other axes they are the finest, and centred.
static void divide(const TwBodySpec *spec, TwRoomGrid *grid)
{
    const bool fixed = spec->cells.n_axes > 0;
    for (int axis = 0; axis < 3; axis++) {
        const bool finest = spec->triangles && !fixed && !is_walled(spec->triangles, axis);
        const double extent = grid->extent_m[axis];
        const double n = fixed    ? component(&spec->cells, axis)
                         : finest ? round(extent / least_spacing(spec, grid))
                                  : floor(extent / least_spacing(spec, grid) * (1 + model_rounding));
        grid->cells[axis] = (int)fmin(fmax(n, 1), 1e9);
        grid->spacing_m[axis] = finest ? least_spacing(spec, grid) : extent / grid->cells[axis];
        grid->corner_m[axis] = grid->low_m[axis] + (extent - grid->cells[axis] * grid->spacing_m[axis]) / 2;
    }
}

static double courant2(const TwRoomGrid *grid, int axis)
{
    return pow(grid->wave_speed / grid->rate / grid->spacing_m[axis], 2);
}

static TwStatus check_stable(const TwBodySpec *spec, const TwRoomGrid *grid, TwError *error)
{
    const int most[3] = {most_cells(grid, 0), most_cells(grid, 1), most_cells(grid, 2)};
    const bool stable =
        courant2(grid, 0) + courant2(grid, 1) + courant2(grid, 2) <= 3 * most_courant2 + 3 * model_rounding;
    if (tw_min(most[0], tw_min(most[1], most[2])) < 1 && (!stable || spec->cells.n_axes == 0))
        return TW_REFUSE(
            error, tw_room_size_mark(spec),
            "a room of %.3g x %.3g x %.3g m is thinner than one cell, which is %.3g m at %d Hz; make "
            "it larger, or raise the rate",
            grid->extent_m[0], grid->extent_m[1], grid->extent_m[2], finest_spacing(grid), grid->rate);
    if (!stable)
        return TW_REFUSE(error, spec->cells.mark,
                         "so many cells are unstable at %d Hz; the largest that works is [%d, %d, %d]",
                         grid->rate, most[0], most[1], most[2]);
    return TW_OK;
}

// Along an axis of spacing h, a wave of number b is too slow by (1 - courant2) (b h)^2 / 24.
static double valid_hz(const TwRoomGrid *grid)
{
    const double least = fmin(courant2(grid, 0), fmin(courant2(grid, 1), courant2(grid, 2)));
    return valid_part * grid->rate * sqrt(least / most_courant2 * (1 - most_courant2) / (1 - least));
}

TwStatus tw_room_grid(const TwBodySpec *spec, int engine_rate, TwRoomGrid *grid, TwError *error)
{
    *grid = (TwRoomGrid){.rate = (int)fmin(tw_curve_or(&spec->rate, 0, engine_rate), engine_rate),
                         .wave_speed = tw_curve_at(&spec->wave_speed, 0)};
    TwStatus status = measure(spec, grid, error);
    if (status != TW_OK)
        return status;
    divide(spec, grid);
    status = check_stable(spec, grid, error);
    if (status != TW_OK)
        return status;
    if (spec->has_heads)
        grid->rate = engine_rate;  // It steps with them, on the cells of its own rate.
    grid->valid_hz = valid_hz(grid);
    return tw_room_check_bulk(spec, grid, error);
}
