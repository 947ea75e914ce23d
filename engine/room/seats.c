#include "engine/room/seats.h"

#include "base/error.h"
#include "engine/physics/outline.h"

#include <math.h>

#define MOSTLY 0.45  // Moving points end a little short of the rim.

enum {
    FEWEST_HOLLOW_PLANES = 2  // So that no cell touches two heads.
};

void tw_seating_reach(const TwSeating *seating, const TwRoomGrid *grid, int axis, int point, double reach[2])
{
    const TwModel *model = seating->seat->model;
    for (int end = 0; end < 2; end++) {
        const double from_centre_m =
            (point + end - 0.5 - (model->cells[axis] + 1) / 2.0) * tw_model_spacing(model, axis);
        reach[end] = (seating->centre_m[axis] + from_centre_m - grid->corner_m[axis]) / grid->spacing_m[axis];
    }
}

static float *share_at(const TwCover *cover, int x, int y)
{
    x -= cover->low[0];
    y -= cover->low[1];
    return x >= 0 && x < cover->cells[0] && y >= 0 && y < cover->cells[1]
               ? &cover->shares[y * cover->cells[0] + x]
               : NULL;
}

bool tw_seating_covers(const TwSeating *seating, int x, int y)
{
    const float *share = share_at(&seating->cover, x, y);
    return share && *share >= MOSTLY;
}

static void cover_point(TwSeating *seating, const TwRoomGrid *grid, int x, int y)
{
    double along[2], across[2];
    tw_seating_reach(seating, grid, 0, x, along);
    tw_seating_reach(seating, grid, 1, y, across);
    for (int j = (int)floor(across[0]); j < across[1]; j++)
        for (int i = (int)floor(along[0]); i < along[1]; i++)
            *share_at(&seating->cover, i, j) += (float)(tw_reach_in(along, i) * tw_reach_in(across, j));
}

static TwStatus refuse_fit(const TwSeat *seat, const TwRoomGrid *grid, TwError *error)
{
    return TW_REFUSE(error, seat->mark,
                     "\"%s\"%s does not fit there: it needs a cell of air, %.2g m, above and below, clear of "
                     "walls and other heads; move `to_at`, or make the room larger",
                     seat->name, seat->shell == TW_SHELL_NONE ? "" : " with its shell", grid->spacing_m[2]);
}

static TwStatus find_cover(TwSeating *seating, const TwRoomGrid *grid, TwError *error)
{
    const TwModel *model = seating->seat->model;
    TwCover *cover = &seating->cover;
    for (int axis = 0; axis < 2; axis++) {
        double first[2], last[2];
        tw_seating_reach(seating, grid, axis, 1, first);
        tw_seating_reach(seating, grid, axis, model->cells[axis], last);
        if (first[0] < -MOSTLY || last[1] > grid->cells[axis] + MOSTLY)
            return refuse_fit(seating->seat, grid, error);
        cover->low[axis] = (int)floor(first[0]) - 1;
        cover->cells[axis] = (int)ceil(last[1]) + 1 - cover->low[axis];
    }
    cover->shares = calloc((size_t)cover->cells[0] * (size_t)cover->cells[1], sizeof *cover->shares);
    if (!cover->shares)
        return TW_OUT_OF_MEMORY(error);
    for (int y = 1; y <= model->cells[1]; y++)
        for (int x = 1; x <= model->cells[0]; x++)
            if (tw_outline_point(model, x, y).mobility > 0)
                cover_point(seating, grid, x, y);
    return TW_OK;
}

// ---- Shells ----

typedef struct Carver {
    const TwSeating *seating;
    const TwRoomGrid *grid;
    const TwRuns *air;
    bool *hollow;  // [depth - 1][the cover's cells]
} Carver;

// A bowl is half an ellipsoid: the head's outline shrinks towards its centre.
static void hollow_plane(const Carver *carver, int depth, bool *hollow)
{
    const TwSeating *seating = carver->seating;
    const TwCover *cover = &seating->cover;
    const bool straight = seating->seat->shell == TW_SHELL_CYLINDER || depth == 1;
    const double shrunk = sqrt(1 - pow((depth - 0.5) / seating->n_hollow, 2));
    for (int y = cover->low[1]; y < cover->low[1] + cover->cells[1]; y++) {
        for (int x = cover->low[0]; x < cover->low[0] + cover->cells[0]; x++) {
            double at[2];
            for (int axis = 0; axis < 2; axis++) {
                const double at_m =
                    carver->grid->corner_m[axis] + ((axis ? y : x) + 0.5) * carver->grid->spacing_m[axis];
                at[axis] =
                    0.5 + (at_m - seating->centre_m[axis]) / (shrunk * seating->seat->model->size_m[axis]);
            }
            *hollow++ = tw_seating_covers(seating, x, y) &&
                        (straight || tw_outline_holds(seating->seat->model, at, 0));
        }
    }
}

static bool hollow_out(Carver *carver)
{
    const TwSeating *seating = carver->seating;
    const size_t n_cells = (size_t)seating->cover.cells[0] * (size_t)seating->cover.cells[1];
    carver->hollow = calloc((size_t)seating->n_hollow * n_cells + 1, sizeof *carver->hollow);
    for (int depth = 1; carver->hollow && depth <= seating->n_hollow; depth++)
        hollow_plane(carver, depth, carver->hollow + (size_t)(depth - 1) * n_cells);
    return carver->hollow;
}

TW_INLINE bool is_hollow(const Carver *carver, TwCell cell)
{
    const TwCover *cover = &carver->seating->cover;
    const int cells[3] = {cover->cells[0], cover->cells[1], carver->seating->n_hollow};
    cell = (TwCell){cell.x - cover->low[0], cell.y - cover->low[1], carver->seating->plane - 1 - cell.z};
    return tw_cell_within(cells, cell) &&
           carver->hollow[(ptrdiff_t)tw_row_of(cells, cell) * cells[0] + cell.x];
}

static bool is_facet(const TwSeating *seating, TwCell cell)
{
    return cell.z == seating->plane && tw_seating_covers(seating, cell.x, cell.y);
}

// Air moves only across faces, so a shell needs no cells at its edges and corners.
static bool is_solid(const Carver *carver, TwCell cell)
{
    const TwSeating *seating = carver->seating;
    const bool open_below = seating->seat->shell == TW_SHELL_CYLINDER && !seating->lidded;
    if (cell.z == seating->plane)
        return !seating->is_lid && is_facet(seating, cell);
    if (is_hollow(carver, cell) || (open_below && cell.z < seating->plane - seating->n_hollow))
        return false;
    for (int side = 0; side < TW_SIDES; side++)
        if (is_hollow(carver, tw_cell_beside(cell, side)))
            return true;
    return false;
}

static bool fits(const Carver *carver)
{
    const TwSeating *seating = carver->seating;
    const TwCover *cover = &seating->cover;
    for (int z = seating->plane - seating->n_hollow; z <= seating->plane; z++) {
        for (int i = 0; i < cover->cells[0] * cover->cells[1]; i++) {
            const TwCell cell = {cover->low[0] + i % cover->cells[0], cover->low[1] + i / cover->cells[0], z};
            if (((!seating->is_lid && is_facet(seating, cell)) || is_hollow(carver, cell)) &&
                tw_runs_find(carver->air, cell) < 0)
                return false;
        }
    }
    return true;
}

static void carve_row(void *context, int row, TwList *runs)
{
    const Carver *carver = context;
    const TwSeating *seating = carver->seating;
    const TwCover *cover = &seating->cover;
    TwCell cell = tw_cell_in_row(carver->air->cells, row, cover->low[0]);
    const bool near = share_at(cover, cell.x, cell.y) && cell.z <= seating->plane &&
                      cell.z >= seating->plane - seating->n_hollow - 1;
    for (int i = carver->air->first[row]; i < carver->air->first[row + 1]; i++) {
        TwRun rest = carver->air->items[i];
        const int end = near ? tw_min(rest.end, cover->low[0] + cover->cells[0]) : 0;
        for (cell.x = tw_max(rest.first, cover->low[0]); cell.x < end; cell.x++) {
            if (!is_solid(carver, cell))
                continue;
            if (cell.x > rest.first)
                tw_list_add(runs, &(TwRun){rest.first, cell.x}, sizeof rest);
            rest.first = cell.x + 1;
        }
        if (rest.first < rest.end)
            tw_list_add(runs, &rest, sizeof rest);
    }
}

static TwStatus carve(TwSeating *seating, const TwRoomGrid *grid, TwRuns *air, TwError *error)
{
    const TwSeat *seat = seating->seat;
    if (seat->shell != TW_SHELL_NONE && seating->n_hollow < FEWEST_HOLLOW_PLANES)
        return TW_REFUSE(
            error, seat->mark,
            "the shell of \"%s\" is too shallow for the room's cells of %.2g m; give it a `depth` "
            "of %.2g m or more, or raise the rate",
            seat->name, grid->spacing_m[2], (FEWEST_HOLLOW_PLANES - 0.4) * grid->spacing_m[2]);
    const TwStatus status = find_cover(seating, grid, error);
    if (status != TW_OK)
        return status;
    if (seating->n_hollow > seating->plane)
        return refuse_fit(seat, grid, error);
    Carver carver = {seating, grid, air, NULL};
    TwRuns carved;
    if (!hollow_out(&carver))
        return TW_OUT_OF_MEMORY(error);
    const bool fitted = fits(&carver), made = fitted && tw_runs_make(air->cells, carve_row, &carver, &carved);
    free(carver.hollow);
    if (!made)
        return fitted ? TW_OUT_OF_MEMORY(error) : refuse_fit(seat, grid, error);
    tw_runs_release(air);
    *air = carved;
    return TW_OK;
}

// ---- Lids ----

bool tw_closes_cylinder(const TwRoomGrid *grid, const double top_m[3], double depth_m, const double lid_m[3])
{
    const double slack_m = fmin(fmax(grid->spacing_m[2], 0.15 * depth_m), depth_m / 2);
    return hypot(top_m[0] - lid_m[0], top_m[1] - lid_m[1]) <= grid->spacing_m[0] &&
           fabs(top_m[2] - depth_m - lid_m[2]) <= slack_m;
}

// A lid moves to the plane under the cylinder, which then holds the right amount of air.
static void find_lid(TwSeating *top, const TwRoomSites *sites, const TwRoomGrid *grid, const TwSpots *spots,
                     TwSeating *seatings)
{
    const double *top_m = spots->items[top->seat->drive].at_m;
    for (TwSeating *lid = seatings; lid < seatings + sites->n_seats && !top->lidded; lid++) {
        if (lid->is_lid ||
            !tw_closes_cylinder(grid, top_m, top->seat->depth_m, spots->items[lid->seat->drive].at_m))
            continue;
        top->lidded = lid->is_lid = true;
        lid->plane = top->plane - top->n_hollow - 1;
        memcpy(lid->centre_m, top->centre_m, sizeof lid->centre_m);
    }
}

// ---- Checks ----

// A lid may overhang its cylinder by a few cells, as their grids differ.
static TwStatus check_facets(const TwSeating *seating, const TwRoomGrid *grid, const TwRuns *air,
                             TwError *error)
{
    const TwCover *cover = &seating->cover;
    int n_facets = 0, n_blocked = 0;
    for (int i = 0; i < cover->cells[0] * cover->cells[1]; i++) {
        const int x = cover->low[0] + i % cover->cells[0], y = cover->low[1] + i / cover->cells[0];
        n_facets += tw_seating_covers(seating, x, y);
        n_blocked += tw_seating_covers(seating, x, y) && !tw_seating_faces_air(seating, air, x, y);
    }
    if (n_facets == 0)
        return TW_REFUSE(
            error, seating->seat->mark,
            "\"%s\" is too small for the room's cells of %.2g m; make it larger, or raise the rate",
            seating->seat->name, grid->spacing_m[0]);
    if (seating->is_lid && 4 * n_blocked > n_facets && n_blocked < n_facets)
        return TW_REFUSE(error, seating->seat->mark,
                         "\"%s\" is wider than the cylinder that it closes; give both heads the same `size`",
                         seating->seat->name);
    return n_blocked > (seating->is_lid ? n_facets / 4 : 0) ? refuse_fit(seating->seat, grid, error) : TW_OK;
}

bool tw_seating_faces_air(const TwSeating *seating, const TwRuns *air, int x, int y)
{
    return tw_runs_find(air, (TwCell){x, y, seating->plane}) < 0 &&
           tw_runs_find(air, (TwCell){x, y, seating->plane - 1}) >= 0 &&
           tw_runs_find(air, (TwCell){x, y, seating->plane + 1}) >= 0;
}

// Two heads cannot both move one cell.
static bool crowds(const TwSeating *one, const TwSeating *other)
{
    const TwCover *cover = &one->cover;
    for (int i = 0; i < cover->cells[0] * cover->cells[1] && abs(one->plane - other->plane) <= 2; i++) {
        const int x = cover->low[0] + i % cover->cells[0], y = cover->low[1] + i / cover->cells[0];
        if (tw_seating_covers(one, x, y) && tw_seating_covers(other, x, y))
            return true;
    }
    return false;
}

// A head is thinner than its cells, so a spot in one of those is above or below it.
static TwStatus move_spot(TwSpot *spot, const TwRoomSites *sites, const TwSpots *spots,
                          const TwSeating *seatings, const TwRuns *air, TwError *error)
{
    for (const TwSeating *seating = seatings; seating < seatings + sites->n_seats; seating++) {
        const TwSpot *own = &spots->items[seating->seat->drive];
        if (spot == own) {
            const TwCover *cover = &seating->cover;
            for (int i = 0; tw_runs_find(air, spot->cell) < 0; i++)
                spot->cell = (TwCell){cover->low[0] + i % cover->cells[0],
                                      cover->low[1] + i / cover->cells[0], seating->plane + 1};
        } else if (is_facet(seating, spot->cell)) {
            spot->cell.z += spot->at_m[2] >= own->at_m[2] ? 1 : -1;
        }
    }
    return tw_runs_find(air, spot->cell) >= 0
               ? TW_OK
               : tw_spot_refuse(spot, "is in the wall of a shell; move it a cell in or out", error);
}

static TwSeating seating_of(const TwSeat *seat, const TwRoomGrid *grid, const TwSpots *spots)
{
    const TwSpot *spot = &spots->items[seat->drive];
    const double planes = seat->shell == TW_SHELL_NONE ? 0 : round(seat->depth_m / grid->spacing_m[2]);
    return (TwSeating){.seat = seat,
                       .centre_m = {spot->at_m[0], spot->at_m[1]},
                       .plane = spot->cell.z,
                       .n_hollow = (int)fmin(planes, TW_MAX_ROOM_CELLS),
                       .lidded = seat->closed};
}

TwStatus tw_seat_heads(const TwRoomSites *sites, const TwRoomGrid *grid, TwSpots *spots, TwRuns *air,
                       TwSeating *seatings, TwError *error)
{
    const int n = sites->n_seats;
    for (int i = 0; i < n; i++)
        seatings[i] = seating_of(&sites->seats[i], grid, spots);
    for (int i = 0; i < n; i++)
        if (sites->seats[i].shell == TW_SHELL_CYLINDER)
            find_lid(&seatings[i], sites, grid, spots, seatings);
    TwStatus status = TW_OK;
    for (int i = 0; i < n && status == TW_OK; i++)
        status = carve(&seatings[i], grid, air, error);
    for (int i = 0; i < n && status == TW_OK; i++) {
        status = check_facets(&seatings[i], grid, air, error);
        for (int j = 0; j < i && status == TW_OK; j++)
            status = crowds(&seatings[i], &seatings[j]) ? refuse_fit(&sites->seats[i], grid, error) : TW_OK;
    }
    for (int i = 0; i < spots->n && status == TW_OK; i++)
        status = move_spot(&spots->items[i], sites, spots, seatings, air, error);
    return status;
}
