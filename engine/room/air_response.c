#include "engine/room/air_response.h"

#include "base/denormals.h"
#include "engine/physics/wide.h"
#include "engine/room/regions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define QUIET 0.01  // Of the greatest force. The outside is quiet once it gives less for a whole crossing.

enum {
    BLOCK_CELLS = 8
};

typedef float TwCells;

TW_INLINE float tw_cells(float value)
{
    return value;
}

TW_INLINE float tw_cells_fma(float a, float b, float c)
{
    return a * b + c;
}

#include "kernels/schemes/air.h"

// Of some cells in a row. A solid one has zeros.
typedef struct Walls {
    float mobility[BLOCK_CELLS], edge[BLOCK_CELLS], drag[BLOCK_CELLS];
} Walls;

typedef struct Block {
    int first;  // Cell.
    int walls;  // TW_NONE in open air.
} Block;

// A value for every cell, with a solid border, and whole blocks in a row. Walls keep only their flat
// admittance.
//
// A shell may part the air below the head from that above. Then the inside rings on long after the outside
// has fallen quiet, and is a small share of the cells. So only blocks of cells that still matter are stepped.
typedef struct Air {
    const TwRoom *room;
    TwRuns runs;
    TwRegions regions;
    ptrdiff_t row, plane;
    float *pressure, *next, *change;
    double *flows;  // Through each facet.
    int *below;     // The cell under each.
    Block *blocks;
    Walls *walls;  // In the order of the blocks, as the run is bound by the caches.
    int n_blocks, n_walls;
} Air;

static ptrdiff_t index_of(const Air *air, int x, int y, int z)
{
    return (z + 1) * air->plane + y * air->row + x;
}

static void lay_row(const Air *air, int row, Walls *walls)
{
    const TwRoom *room = air->room;
    memset(walls, 0, (size_t)air->row / BLOCK_CELLS * sizeof *walls);
    for (int i = room->first_run[row]; i < room->first_run[row + 1]; i++)
        for (int x = room->runs[i].first; x < room->runs[i].end; x++)
            walls[x / BLOCK_CELLS].mobility[x % BLOCK_CELLS] = 1;
    for (int i = room->first_wall_cell[row]; i < room->first_wall_cell[row + 1]; i++) {
        const TwWall *wall = &room->walls[room->wall_cells[i].wall];
        const int x = room->wall_cells[i].x;
        walls[x / BLOCK_CELLS].mobility[x % BLOCK_CELLS] = wall->mobility;
        walls[x / BLOCK_CELLS].edge[x % BLOCK_CELLS] = wall->edge;
        walls[x / BLOCK_CELLS].drag[x % BLOCK_CELLS] = wall->drag;
    }
}

static void add_block(Air *air, ptrdiff_t first, Walls walls)
{
    bool open = true;
    for (int i = 0; i < BLOCK_CELLS; i++)
        open &= walls.mobility[i] == 1 && walls.edge[i] == 0 && walls.drag[i] == 0;
    air->blocks[air->n_blocks++] = (Block){(int)first, open ? TW_NONE : air->n_walls};
    if (!open)
        air->walls[air->n_walls++] = walls;
}

// `hushed` is a region to leave out, or TW_NONE.
static void list_blocks(Air *air, int hushed)
{
    const TwRuns *runs = &air->runs;
    air->n_blocks = air->n_walls = 0;
    for (int row = 0; row < tw_count_rows(runs->cells); row++) {
        const ptrdiff_t start = index_of(air, 0, row % runs->cells[1], row / runs->cells[1]);
        Walls *laid = air->walls + air->n_walls;  // Those that are kept close up.
        lay_row(air, row, laid);
        for (int i = runs->first[row], block = 0; i < runs->first[row + 1]; i++)
            if (air->regions.of_run[i] != hushed)
                for (block = tw_max(block, runs->items[i].first / BLOCK_CELLS);
                     block * BLOCK_CELLS < runs->items[i].end; block++)
                    add_block(air, start + block * BLOCK_CELLS, laid[block]);
    }
}

// `walled` is a constant.
TW_INLINE void step_block(const Air *air, TwAirWeights w, bool walled, const Walls *restrict walls,
                          const float *restrict p, float *restrict next, float *restrict change)
{
    const ptrdiff_t row = air->row, plane = air->plane;
#pragma GCC unroll 1  // Or it would be unrolled before it could be made a vector.
    for (ptrdiff_t i = 0; i < BLOCK_CELLS; i++) {
        float here = p[i], v = change[i];
        float pull =
            tw_air_pull(w, (p[i + 1] - here) - (here - p[i - 1]), (p[i + row] - here) - (here - p[i - row]),
                        (p[i + plane] - here) - (here - p[i - plane]), v);
        if (walled)
            pull =
                tw_kicked_pull(pull, walls->mobility[i],
                               tw_wall_kick(walls->mobility[i], walls->edge[i], walls->drag[i], here, v, 0));
        tw_air_advance(w, pull, &here, &v);
        next[i] = here;
        change[i] = v;
    }
}

TW_WIDE static void step(const Air *air)
{
    const TwAirWeights w = tw_air_weights(&air->room->air);
    for (const Block *block = air->blocks; block < air->blocks + air->n_blocks; block++) {
        const int i = block->first;
        if (block->walls == TW_NONE)
            step_block(air, w, false, NULL, air->pressure + i, air->next + i, air->change + i);
        else
            step_block(air, w, true, &air->walls[block->walls], air->pressure + i, air->next + i,
                       air->change + i);
    }
}

// Side 0 is below the head.
static TwCell beside_facet(const Air *air, int facet, int side)
{
    const TwHead *head = air->room->heads;
    return (TwCell){head->facets[facet].x, head->facets[facet].y, head->plane + 2 * side - 1};
}

static ptrdiff_t place_of(const Air *air, int facet, int side)
{
    return air->below[facet] + 2 * air->plane * side;
}

// The head sets off with its shape as its velocity.
static void set_off(const Air *air)
{
    const TwHead *head = air->room->heads;
    for (int f = 0; f < head->n_facets; f++) {
        const TwCell below = beside_facet(air, f, 0);
        air->below[f] = (int)index_of(air, below.x, below.y, below.z);
        for (int side = 0; side < 2; side++) {
            const ptrdiff_t i = place_of(air, f, side);
            air->change[i] = (float)(head->facets[f].gains[side] * air->flows[f]);
            air->pressure[i] = (air->room->air.tension + air->room->air.viscosity) * air->change[i];
        }
    }
}

static double force_on(const Air *air, int side)
{
    const int n = air->room->heads->n_facets;
    double even = 0, odd = 0;  // Neither waits for the other.
    for (int f = 0; f < n; f += 2) {
        even += air->flows[f] * air->pressure[place_of(air, f, side)];
        odd += f + 1 < n ? air->flows[f + 1] * air->pressure[place_of(air, f + 1, side)] : 0;
    }
    return (even + odd) * TW_ROOM_PASCALS;
}

// The response is the force that holds the head back, as the momentum that it takes in each step.
static void respond(Air *air, double inertia_m2, TwAirLoad *load)
{
    const int inside = tw_region_at(&air->runs, &air->regions, beside_facet(air, 0, 0)),
              outside = tw_region_at(&air->runs, &air->regions, beside_facet(air, 0, 1));
    const int crossing = tw_parts(load->n_steps, TW_AIR_CROSSINGS);
    int last_step = load->n_steps;  // Of the outside.
    double greatest = 0;
    list_blocks(air, TW_NONE);
    for (int n = 1; n < load->n_steps; n++) {
        const double above = n <= last_step ? force_on(air, 1) : 0;
        load->response[n] = (force_on(air, 0) - above) / (load->rate * inertia_m2);
        greatest = fmax(greatest, fabs(above));
        if (inside != outside && fabs(above) > QUIET * greatest)
            last_step = n + crossing;
        if (n == last_step)
            list_blocks(air, outside);
        step(air);
        float *stepped = air->next;
        air->next = air->pressure;
        air->pressure = stepped;
    }
}

// Returns the integral of the shape's square.
static double find_flows(const TwHead *head, const TwModel *model, const double *shape, double *flows)
{
    const int width = model->cells[0] + 2;
    for (int f = 0; f < head->n_facets; f++)
        for (int i = head->facets[f].first_overlap; i < head->facets[f].end_overlap; i++)
            flows[f] += head->overlaps[i].area * shape[head->overlaps[i].y * width + head->overlaps[i].x];
    double squares = 0;
    for (const TwHeadPoint *point = head->points; point < head->points + head->n_points; point++)
        squares += pow(shape[point->y * width + point->x], 2);
    return squares * tw_model_spacing(model, 0) * tw_model_spacing(model, 1);
}

// Blocks that straddled cache lines would be slower.
static bool allocate(Air *air)
{
    const size_t n_blocks = (size_t)(air->plane * (air->room->cells[2] + 2) / BLOCK_CELLS + 1),
                 n_cells = n_blocks * BLOCK_CELLS, n_facets = (size_t)air->room->heads->n_facets;
    air->change = aligned_alloc(BLOCK_CELLS * sizeof(float), 3 * n_cells * sizeof(float));
    air->walls = aligned_alloc(BLOCK_CELLS * sizeof(float), n_blocks * sizeof *air->walls);
    air->blocks = calloc(n_blocks, sizeof *air->blocks);
    air->flows = calloc(n_facets, sizeof *air->flows);
    air->below = calloc(n_facets, sizeof *air->below);
    if (!air->change || !air->walls || !air->blocks || !air->flows || !air->below)
        return false;
    memset(air->change, 0, 3 * n_cells * sizeof(float));
    air->pressure = air->change + n_cells;
    air->next = air->pressure + n_cells;
    const TwRuns runs = air->runs;
    return tw_regions_find(&runs, NULL, &air->regions);
}

bool tw_air_respond(const TwRoom *room, const TwModel *model, const double *shape, TwAirLoad *load)
{
    const int *sides = room->cells;
    const ptrdiff_t row = (ptrdiff_t)tw_parts(sides[0] + 1, BLOCK_CELLS) * BLOCK_CELLS;
    Air air = {room,
               {{sides[0], sides[1], sides[2]}, room->first_run, room->runs},
               .row = row,
               .plane = row * (sides[1] + 1)};
    load->response = calloc((size_t)load->n_steps, sizeof *load->response);
    const bool allocated = load->response && allocate(&air);
    if (allocated) {
        const double inertia_m2 = find_flows(room->heads, model, shape, air.flows);
        const uint64_t mode = tw_float_mode();
        tw_set_float_mode(TW_AUDIO_FLOAT_MODE);  // Ahead of a wavefront, all is denormal.
        set_off(&air);
        respond(&air, inertia_m2, load);
        tw_set_float_mode(mode);
    }
    void *const lists[] = {air.change, air.walls, air.blocks, air.flows, air.below};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        free(lists[i]);
    tw_regions_release(&air.regions);
    return allocated;
}
