#include "engine/room/boundary.h"

#include "engine/import/vectors.h"
#include "engine/room/drift.h"

// A curved surface would otherwise give every cell a wall of its own.
static const double area_steps = 32;

enum {
    MEMOS = 256
};

// All that a wall takes from a face.
typedef struct Look {
    int surface, axis, area, aim;
} Look;

// A wall that has been worked out. Most cells have one that a cell nearby has.
typedef struct Memo {
    int n_faces, wall;
    Look looks[TW_SIDES];
} Memo;

typedef struct Builder {
    const TwBoundary *boundary;
    double *areas_m2;
    TwList cells;
    TwWallTable table;
    Memo memos[MEMOS];
} Builder;

static void aim_open_face(const TwBoundary *boundary, TwCell cell, int side, TwFace *face)
{
    const TwRoomGrid *grid = boundary->grid;
    const double way = side % 2 ? 1 : -1;
    double outward[3];
    for (int axis = 0; axis < 3; axis++) {
        const double place = tw_cell_along(cell, axis) + 0.5 + (axis == face->axis ? way / 2 : 0);
        outward[axis] = grid->corner_m[axis] + place * grid->spacing_m[axis] - boundary->centre_m[axis];
    }
    face->distance_m = sqrt(tw_dot(outward, outward));
    face->cosine = face->distance_m > 0 ? way * outward[face->axis] / face->distance_m : 1;
}

static Look look_at(const Builder *builder, TwCell cell, int side, TwFace *face)
{
    const TwBoundary *boundary = builder->boundary;
    const double *spacing_m = boundary->grid->spacing_m;
    const TwFace found = boundary->find_face(boundary->context, cell, side);
    *face = (TwFace){.surface = found.surface, .axis = side / 2, .area = found.area};
    Look look = {face->surface, face->axis, 0, 0};
    if (face->surface == TW_NONE)
        return look;
    builder->areas_m2[face->surface] +=
        face->area * spacing_m[(face->axis + 1) % 3] * spacing_m[(face->axis + 2) % 3];
    look.area = (int)(face->area * area_steps + 0.5);
    face->area = look.area / area_steps;
    if (boundary->acoustics->linings[face->surface].open) {
        aim_open_face(boundary, cell, side, face);
        look.aim = tw_acoustics_aim(boundary->acoustics, face);
    }
    return look;
}

static bool remembers(const Memo *memo, const Look *looks, int n_faces)
{
    bool same = memo->n_faces == n_faces;
    for (const Look *a = memo->looks, *b = looks; same && b < looks + n_faces; a++, b++)
        same = a->aim == b->aim && a->surface == b->surface && a->area == b->area && a->axis == b->axis;
    return same;
}

// Bit s of `solid` is side s.
static void add_cell(Builder *builder, TwCell cell, unsigned solid)
{
    TwFace faces[TW_SIDES];
    Look looks[TW_SIDES];
    int n = 0;
    unsigned hash = 0;
    for (; solid; solid &= solid - 1, n++) {
        const Look look = looks[n] = look_at(builder, cell, __builtin_ctz(solid), &faces[n]);
        hash = 31 * hash + 97U * (unsigned)look.surface + (unsigned)(look.aim + 7 * look.area + look.axis);
    }
    Memo *memo = &builder->memos[hash % MEMOS];
    if (!remembers(memo, looks, n)) {
        const TwWall wall = tw_acoustics_wall(builder->boundary->acoustics, faces, n);
        memo->wall = tw_wall_table_index(&builder->table, &wall);
        memo->n_faces = n;
        memcpy(memo->looks, looks, (size_t)n * sizeof *looks);
    }
    tw_list_add(&builder->cells, &(TwWallCell){cell.x, memo->wall}, sizeof(TwWallCell));
}

// The sides on which a cell of a run has solid neighbours. They are the same up to x = *until.
static unsigned solid_sides(const TwRuns *air, TwRun run, TwCell cell, int *until)
{
    unsigned solid = (cell.x == run.first ? 1U : 0) | (cell.x == run.end - 1 ? 2U : 0);
    *until = solid ? cell.x + 1 : run.end - 1;
    for (int side = 2; side < TW_SIDES; side++) {
        int span[2];
        tw_runs_from(air, tw_cell_beside(cell, side), span);
        const TwRun next = span[0] < span[1] ? air->items[span[0]] : (TwRun){run.end, run.end};
        if (cell.x < next.first)
            solid |= 1U << side;
        *until = tw_min(*until, cell.x < next.first ? next.first : next.end);
    }
    return solid;
}

static void add_run(Builder *builder, int row, TwRun run)
{
    const TwRuns *air = builder->boundary->air;
    int until;
    for (TwCell cell = tw_cell_in_row(air->cells, row, run.first); cell.x < run.end; cell.x = until) {
        const unsigned solid = solid_sides(air, run, cell, &until);
        for (; solid && cell.x < until; cell.x++)
            add_cell(builder, cell, solid);
    }
}

bool tw_boundary_build(const TwBoundary *boundary, TwRoom *room, double *areas_m2)
{
    const TwRuns *air = boundary->air;
    const int n_rows = tw_count_rows(air->cells);
    room->first_wall_cell = calloc((size_t)n_rows + 1, sizeof *room->first_wall_cell);
    Builder builder = {.boundary = boundary, .cells.failed = !room->first_wall_cell};
    builder.areas_m2 = areas_m2;
    for (int row = 0; row < n_rows && !builder.cells.failed; row++) {
        for (int run = air->first[row]; run < air->first[row + 1]; run++)
            add_run(&builder, row, air->items[run]);
        room->first_wall_cell[row + 1] = builder.cells.n;
    }
    room->wall_cells = builder.cells.items;
    const bool built = !builder.cells.failed && !builder.table.walls.failed &&
                       tw_stop_drift(air, boundary->grid->rate, room, &builder.table);
    room->walls = builder.table.walls.items;
    room->n_walls = builder.table.walls.n;
    free(builder.table.slots);
    return built;
}
