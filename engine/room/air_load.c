#include "engine/room/air_load.h"

#include "base/error.h"
#include "engine/room/air_response.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MARGIN 0.4  // Of air around the head and its shell, as a share of the head's size.
#define MOST_CELLS 120000.0
#define LOWEST_RATE 2000

// ---- The stand-in ----

// A box, with all that its spec points to.
typedef struct StandIn {
    TwBodySpec spec;
    TwCurvePoint sizes[3], cells[3];
    TwSurface walls[TW_BOX_WALLS];
    TwRoomSite site;
    int rate;
} StandIn;

// It is cut along the room's own cells, and keeps any wall of a box that it reaches.
static void cut_axis(StandIn *box, const TwBodySpec *room, const TwRoomGrid *grid, int axis, double at_m,
                     const double reach_m[2])
{
    const double h = grid->spacing_m[axis], from_corner_m = at_m - grid->corner_m[axis];
    double ends[2] = {floor((from_corner_m - reach_m[0]) / h) - 2,
                      ceil((from_corner_m + reach_m[1]) / h) + 2};
    for (int end = 0; end < 2; end++) {
        const bool walled = !room->triangles && (end ? ends[1] >= grid->cells[axis] : ends[0] <= 0);
        if (walled) {
            ends[end] = end * grid->cells[axis];
            box->walls[2 * axis + end] = room->absorption.items[2 * axis + end];
            continue;
        }
        box->walls[2 * axis + end] = (TwSurface){
            .name = "open", .mark = room->mark, .open = true, .absorption = {1, 1, 1, 1, 1, 1, 1, 1}};
    }
    box->cells[axis].value = ends[1] - ends[0];
    box->sizes[axis].value = box->cells[axis].value * h;
    box->site.at[axis] = from_corner_m - ends[0] * h;
    box->site.metres[axis] = true;
}

// A shell keeps a whole number of cells, and at least three.
static double coarsening(const StandIn *box, const TwRoomGrid *grid, const TwSeat *seat, int axis)
{
    const double wanted = cbrt(box->cells[0].value * box->cells[1].value * box->cells[2].value / MOST_CELLS);
    if (axis < 2 || seat->shell == TW_SHELL_NONE)
        return fmax(1, fmin(wanted, seat->model->size_m[axis % 2] / (8 * grid->spacing_m[axis])));
    const double planes = round(seat->depth_m / grid->spacing_m[2]);
    return fmax(1, planes / fmax(3, round(planes / wanted)));
}

static void shape_box(StandIn *box, const TwBodySpec *room, const TwRoomGrid *grid, const TwSeat *seat,
                      const double at_m[3])
{
    const double *size_m = seat->model->size_m, margin_m = MARGIN * fmax(size_m[0], size_m[1]);
    *box = (StandIn){.spec = *room, .site.mark = seat->mark};
    for (int axis = 0; axis < 3; axis++) {
        const double half_m = axis < 2 ? size_m[axis] / 2 : 0, hanging_m = axis < 2 ? 0 : seat->depth_m;
        cut_axis(box, room, grid, axis, at_m[axis],
                 (double[]){half_m + hanging_m + margin_m, half_m + margin_m});
    }
    const double factors[3] = {coarsening(box, grid, seat, 0), coarsening(box, grid, seat, 1),
                               coarsening(box, grid, seat, 2)};
    double curvature = 0;
    for (int axis = 0; axis < 3; axis++) {
        box->cells[axis].value = ceil(box->cells[axis].value / factors[axis]);
        box->sizes[axis].value = box->cells[axis].value * factors[axis] * grid->spacing_m[axis];
        box->spec.size.axis[axis] = (TwCurve){&box->sizes[axis], 1, .mark = room->mark};
        box->spec.cells.axis[axis] = (TwCurve){&box->cells[axis], 1, .mark = room->mark};
        curvature += pow(factors[axis] * grid->spacing_m[axis], -2);
    }
    box->rate = (int)fmax(LOWEST_RATE, 1.02 * grid->wave_speed * sqrt(curvature));
    box->spec.size.n_axes = box->spec.cells.n_axes = 3;
    box->spec.shape = TW_SHAPE_RECTANGLE;
    box->spec.triangles = NULL;
    box->spec.rate.n_points = 0;
    box->spec.absorption = (TwSurfaces){box->walls, TW_BOX_WALLS, room->mark, false};
}

// ---- The load ----

// Air that is shut in pushes back ever harder, which no window could follow. This is the slope of that.
static double find_spring(const TwAirLoad *load)
{
    double sum = 0, norm = 0;
    for (int n = 0; n < load->n_steps; n++) {
        const double weight = pow(sin(M_PI * n / load->n_steps), 6);
        sum += weight * load->response[n];
        norm += weight * n;
    }
    return sum / norm;
}

// The window is flat at first, so that it blurs only what is close to a resonance.
static void apply_window(TwAirLoad *load)
{
    for (int n = 0; n < load->n_steps; n++)
        load->response[n] =
            (load->response[n] - load->spring * n) * exp(-12 * pow((double)n / load->n_steps, 6));
}

TwStatus tw_air_load_find(const TwBodySpec *room, const TwRoomGrid *grid, TwSeat seat, const double at_m[3],
                          const double *shape, TwAirLoad *load, TwError *error)
{
    StandIn box;
    shape_box(&box, room, grid, &seat, at_m);
    const double across_m = fmax(seat.model->size_m[0], seat.model->size_m[1]);
    *load = (TwAirLoad){.rate = box.rate,
                        .n_steps = 2 + (int)(TW_AIR_CROSSINGS * across_m / grid->wave_speed * box.rate)};
    seat.drive = 0;
    const TwRoomSites sites = {.drives = &box.site, .n_drives = 1, .seats = &seat, .n_seats = 1};
    TwRoom built;
    TwRoomFacts facts;
    const TwStatus status = tw_room_build(&box.spec, box.rate, &sites, &built, &facts, error);
    if (status != TW_OK)
        return status;
    const bool done = tw_air_respond(&built, seat.model, shape, load);
    tw_room_release(&built);
    if (!done)
        return TW_OUT_OF_MEMORY(error);
    load->response[0] = tw_head_air_kg_m2(&facts.grid);
    load->spring = find_spring(load);
    apply_window(load);
    return TW_OK;
}

double tw_air_load_at(const TwAirLoad *load, double hz)
{
    const double complex turn = cexp(2 * M_PI * I * hz / load->rate);
    double complex tone = 1;
    double kg_m2 = -load->spring / pow(2 * sin(M_PI * fmin(hz / load->rate, 0.5)), 2);
    for (int n = 0; n < load->n_steps; n++, tone *= turn)
        kg_m2 += load->response[n] * creal(tone);
    return kg_m2;
}
