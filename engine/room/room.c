// Builds a room in steps: grid, air, wall cells, and then ports.
#include "engine/room/room.h"

#include "base/error.h"
#include "engine/room/facts.h"
#include "engine/room/heads.h"
#include "engine/room/voxels.h"

#include <math.h>

typedef struct Draft {
    const TwBodySpec *spec;
    TwRoomFacts *facts;
    TwSpots spots;
    TwVoxels voxels;  // Of a model.
    TwRuns air;       // The room owns them.
    TwAcoustics acoustics;
    const TwRoomSites *sites;
    TwSeating seatings[TW_MAX_BODIES];
    TwRuns bare;  // The air before it had heads, if it has any.
} Draft;

static TwStatus seat_heads(Draft *draft, TwError *error)
{
    if (!tw_runs_copy(&draft->air, &draft->bare))
        return TW_OUT_OF_MEMORY(error);
    return tw_seat_heads(draft->sites, &draft->facts->grid, &draft->spots, &draft->air, draft->seatings,
                         error);
}

static TwStatus shape_air(Draft *draft, TwRoom *room, TwError *error)
{
    TwStatus status = TW_OK;
    if (draft->spec->triangles)
        status = tw_voxelise(draft->spec, &draft->spots, &draft->voxels, &draft->air, draft->facts, error);
    else if (!tw_runs_fill(draft->facts->grid.cells, &draft->air))
        status = TW_OUT_OF_MEMORY(error);
    if (status == TW_OK && draft->sites->n_seats > 0)
        status = seat_heads(draft, error);
    memcpy(room->cells, draft->air.cells, sizeof room->cells);
    room->first_run = draft->air.first;
    room->runs = draft->air.items;
    return status;
}

static TwFace find_face(const void *context, TwCell cell, int side)
{
    const Draft *draft = context;
    const TwCell beside = tw_cell_beside(cell, side);
    if (tw_cell_within(draft->bare.cells, beside) && tw_runs_find(&draft->bare, beside) >= 0)
        return (TwFace){.surface = TW_NONE};
    return draft->spec->triangles ? tw_voxels_face(&draft->voxels, cell, side)
                                  : (TwFace){.surface = side, .area = 1};
}

static TwStatus add_walls(Draft *draft, TwRoom *room, TwError *error)
{
    const TwRoomGrid *grid = &draft->facts->grid;
    const TwStatus status = tw_acoustics_fit(draft->spec, grid, &draft->acoustics, error);
    if (status != TW_OK)
        return status;
    room->air = draft->acoustics.air;
    tw_explain_also(&draft->facts->caution, &draft->acoustics.caution);

    TwBoundary boundary = {&draft->air, grid, &draft->acoustics, find_face, draft, {0}};
    for (int i = 0; i < draft->spots.n_drives; i++)
        for (int axis = 0; axis < 3; axis++)
            boundary.centre_m[axis] += draft->spots.items[i].at_m[axis] / draft->spots.n_drives;
    double *areas_m2 = calloc((size_t)draft->acoustics.n_linings, sizeof *areas_m2);
    const bool built = areas_m2 && tw_boundary_build(&boundary, room, areas_m2) &&
                       tw_heads_build(draft->seatings, draft->sites->n_seats, grid, &draft->air, room);
    if (built)
        tw_facts_derive(draft->facts, &draft->air, &draft->acoustics, areas_m2);
    free(areas_m2);
    return built ? TW_OK : TW_OUT_OF_MEMORY(error);
}

// u_tt = c^2 lap(u) + 4 pi c^2 x(t) delta gives u = x / r. Delta is 1 over a cell's volume, and taps read
// p = tension u.
static double drive_scale(const Draft *draft)
{
    const TwRoomGrid *grid = &draft->facts->grid;
    const double *h = grid->spacing_m;
    return 4 * M_PI * pow(grid->wave_speed / grid->rate, 2) / (h[0] * h[1] * h[2]) /
           draft->acoustics.air.tension;
}

static TwStatus connect(const Draft *draft, int engine_rate, const TwRoomPort *ports, TwRoom *room,
                        TwError *error)
{
    const TwRoomFacts *facts = draft->facts;
    TwSignalsSpec signals = {.frame_rate = engine_rate,
                             .step_rate = facts->grid.rate,
                             .valid_hz = facts->grid.valid_hz,
                             .wave_speed = facts->grid.wave_speed,
                             .drives = ports,
                             .taps = ports + draft->spots.n_drives,
                             .n_drives = draft->spots.n_drives,
                             .n_taps = draft->spots.n - draft->spots.n_drives,
                             .tail = draft->spec->tail,
                             .volume_m3 = facts->volume_m3};
    _Static_assert(sizeof signals.decay_s == sizeof facts->decay_s, "The tail must have the walls' octaves");
    memcpy(signals.decay_s, facts->decay_s, sizeof signals.decay_s);
    return tw_room_connect(&signals, room, error);
}

static TwStatus add_ports(const Draft *draft, int engine_rate, TwRoom *room, TwError *error)
{
    const TwSpots *spots = &draft->spots;
    TwRoomPort *ports = calloc((size_t)spots->n + 1, sizeof *ports);
    TwWeightedCell(*cells)[TW_SPOT_CELLS] = calloc((size_t)spots->n + 1, sizeof *cells);
    for (int i = 0; ports && cells && i < spots->n; i++) {
        ports[i].cells = cells[i];
        ports[i].mark = spots->items[i].mark;
        ports[i].n_cells = tw_spot_weigh(&spots->items[i], &draft->facts->grid, &draft->air,
                                         i < spots->n_drives ? drive_scale(draft) : 1, cells[i]);
        memcpy(ports[i].at_m, spots->items[i].at_m, sizeof ports[i].at_m);
    }
    room->viewed_plane = spots->items[0].cell.z;
    const TwStatus status =
        ports && cells ? connect(draft, engine_rate, ports, room, error) : TW_OUT_OF_MEMORY(error);
    free(ports);
    free(cells);
    return status;
}

TwStatus tw_room_build(const TwBodySpec *spec, int engine_rate, const TwRoomSites *sites, TwRoom *room,
                       TwRoomFacts *facts, TwError *error)
{
    *room = (TwRoom){0};
    *facts = (TwRoomFacts){0};
    Draft draft = {.spec = spec, .facts = facts, .sites = sites};
    TwStatus status = tw_room_grid(spec, engine_rate, &facts->grid, error);
    if (status == TW_OK)
        status = tw_spots_find(&facts->grid, sites, &draft.spots, error);
    if (status == TW_OK)
        status = shape_air(&draft, room, error);
    if (status == TW_OK)
        status = add_walls(&draft, room, error);
    if (status == TW_OK)
        status = add_ports(&draft, engine_rate, room, error);
    if (status == TW_OK)
        facts->bulk = tw_room_bulk(room);
    else
        tw_room_release(room);
    for (int i = 0; i < sites->n_seats; i++)
        free(draft.seatings[i].cover.shares);
    tw_runs_release(&draft.bare);
    free(draft.spots.items);
    tw_voxels_release(&draft.voxels);
    tw_acoustics_release(&draft.acoustics);
    return status;
}

void tw_room_release(TwRoom *room)
{
    tw_heads_release(room);
    free(room->first_run);
    free(room->runs);
    free(room->first_wall_cell);
    free(room->wall_cells);
    free(room->walls);
    free(room->sources);
    free(room->probes);
    free(room->signals.tables);
    *room = (TwRoom){0};
}
