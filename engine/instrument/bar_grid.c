// A port that is not local may cover the whole bar. On a free bar it then stands in for the cords that keep
// the bar in its place. On a short one it meets the lowest modes as it would on the continuous bar, so that
// levels do not jump from key to key with the number of cells.
#include "engine/instrument/bar_grid.h"

#include "engine/physics/footprint.h"
#include "engine/physics/shapes.h"
#include "kernels/tables.h"

#include <stdlib.h>
#include <string.h>

enum {
    MATCHED_MODES = 4
};

static bool is_matched(const TwModel *model, const TwSite *site)
{
    return !site->local && !site->end_force && model->cells[0] <= TW_MAX_FOOTPRINT;
}

// A clamped end has a moment of its own, and the force there is the moment's slope.
static TwPort shear_port(const TwModel *model, bool far, float *read)
{
    read[far] = -1;
    read[!far] = 1;
    return (TwPort){.x = far ? model->cells[0] : 0, .width = 2, .height = 1, .reads_moment = true};
}

// What overhangs a free end falls on the rest.
static TwSpread spread_at(const TwModel *model, double fraction)
{
    TwSpread spread = tw_footprint(model, 0, fraction, true);
    double sum = 0;
    for (int i = 0; i < spread.n; i++)
        sum += spread.weights[i];
    for (int i = 0; i < spread.n && model->bar.ends[fraction > 0.5] == TW_EDGES_FREE; i++)
        spread.weights[i] /= sum;
    return spread;
}

TwPort tw_bar_port(const TwModel *model, const TwSite *site, float *read)
{
    if (site->end_force)
        return shear_port(model, site->at[0] > 0.5, read);
    const TwSpread spread = spread_at(model, site->at[0]);
    const bool held = model->free && !site->local, whole = held || is_matched(model, site);
    const TwPort port = {
        .x = whole ? 1 : spread.first, .width = whole ? model->cells[0] : spread.n, .height = 1};
    for (int i = 0; i < spread.n; i++)
        read[spread.first - port.x + i] = (float)spread.weights[i];
    if (held)
        tw_bar_hold(&model->bar, model->cells[0], read);
    return port;
}

static const double *shape_of(const TwShapes *shapes, int mode)
{
    return shapes->points + (ptrdiff_t)mode * (shapes->solved.cells[0] + 2);
}

// What gives a shape a mean square of 1, and makes it rise at the far end.
static double scale_of(const TwShapes *shapes, int mode)
{
    const int cells = shapes->solved.cells[0];
    return copysign(sqrt(tw_bar_intervals(&shapes->solved.bar, cells)), shape_of(shapes, mode)[cells]);
}

static void match_port(const TwPort *port, double fraction, const TwShapes *coarse, const TwShapes *fine)
{
    const TwSpread spread = spread_at(&fine->solved, fraction);
    for (int mode = 0; mode < coarse->n_modes; mode++) {
        const double *shape = shape_of(coarse, mode) + 1;
        double lack = 0;
        for (int i = 0; i < spread.n; i++)
            lack += spread.weights[i] * shape_of(fine, mode)[spread.first + i];
        lack *= scale_of(fine, mode) / scale_of(coarse, mode);
        for (int i = 0; i < port->width; i++)
            lack -= port->read[i] * shape[i];
        for (int i = 0; i < port->width; i++)
            port->read[i] += (float)(lack * shape[i] * tw_bar_mass(&coarse->solved.bar, port->width, i + 1));
    }
}

// Neighbouring keys mostly have the same continuous bar, so the last one's shapes are kept. NULL if memory
// runs out.
static double *continuous_shapes(const TwModel *continuous)
{
    static _Thread_local TwBar last;
    static _Thread_local double points[MATCHED_MODES * (TW_CONTINUOUS_BAR_CELLS + 2)];
    if (last.exact > 0 && tw_bars_alike(&last, &continuous->bar))
        return points;
    TwShapes shapes;
    const bool solved = tw_solve_shapes(continuous, MATCHED_MODES, &shapes);
    if (solved) {
        memcpy(points, shapes.points, sizeof points);
        last = continuous->bar;
    }
    free(shapes.points);
    return solved ? points : NULL;
}

bool tw_bar_match_ports(const TwGrid *grid, const TwModel *model, const TwSite *sites)
{
    if (model->cells[0] > TW_MAX_FOOTPRINT)
        return true;
    TwShapes coarse, fine = {.solved = *model};
    fine.solved.cells[0] = TW_CONTINUOUS_BAR_CELLS;
    fine.solved.bar.cut = model->bar.first_cut;
    fine.points = continuous_shapes(&fine.solved);
    const bool solved = tw_solve_shapes(model, MATCHED_MODES, &coarse) && fine.points;
    for (int p = 0; solved && p < tw_count_ports(grid); p++)
        if (is_matched(model, &sites[p]))
            match_port(&grid->ports[p], sites[p].at[0], &coarse, &fine);
    free(coarse.points);
    return solved;
}
