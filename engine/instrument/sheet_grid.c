#include "engine/instrument/sheet_grid.h"

#include "engine/physics/layout.h"
#include "kernels/tables.h"

#include <stdlib.h>
#include <string.h>

static bool pushes(const TwGrid *grid, int port)
{
    return port < grid->n_drives || port >= grid->n_drives + grid->n_taps;
}

// Whether a row's tables follow from the same covers as those of the row before. They reach this far.
static bool repeats(const TwLayout *layout, int y)
{
    enum {
        REACH = 5
    };
    const size_t width = (size_t)layout->width;
    if (y <= REACH || y + REACH >= layout->height)
        return false;
    const float *first = layout->cover + (size_t)(y - REACH) * width;
    return memcmp((const void *)(first - width), (const void *)first,
                  2 * (size_t)REACH * width * sizeof *first) == 0;
}

// The cascade's blocks reach one row beyond a port.
static void number_patterns(TwGrid *grid, const TwLayout *layout)
{
    int *pushed = grid->pattern_of_row;
    for (int p = 0; p < tw_count_ports(grid); p++)
        for (int j = -1; j <= grid->ports[p].height && pushes(grid, p); j++)
            pushed[grid->ports[p].y + j] = 1;
    bool after_pushed = false;
    for (int y = 0; y < grid->height; y++) {
        const bool is_pushed = pushed[y];
        grid->n_patterns += is_pushed || after_pushed || !repeats(layout, y);
        grid->pattern_of_row[y] = grid->n_patterns - 1;
        after_pushed = is_pushed;
    }
}

static void fill_patterns(TwGrid *grid, const TwLayout *layout)
{
    for (int y = 0, moving = 0; y < grid->height; y++) {
        const int pattern = grid->pattern_of_row[y];
        const bool fresh = y == 0 || pattern != grid->pattern_of_row[y - 1];
        moving = fresh ? 0 : moving;
        for (int x = 0; x < grid->width && fresh; x++) {
            const TwSheetPoint point = tw_layout_point(layout, x, y);
            for (int table = 0; table < TW_SHEET_TABLES; table++)
                tw_table(grid, table, pattern)[x] = point.of[table];
            moving += point.of[TW_TABLE_MOBILITY] > 0;
        }
        grid->n_moving += moving;
    }
}

// A block's implicit step does not know of a push that comes after it, and the two together could add energy.
static void spare_port(const TwGrid *grid, const TwPort *port)
{
    for (int i = 0; i < port->width * port->height; i++) {
        const int x = (port->x + i % port->width) & ~1, y = (port->y + i / port->width) & ~1;
        if (port->read[i] != 0)
            tw_table(grid, TW_TABLE_CASCADE, grid->pattern_of_row[y])[x] = 0;
    }
}

static bool lay(TwGrid *grid, const TwLayout *layout)
{
    grid->pattern_of_row = calloc((size_t)grid->height, sizeof *grid->pattern_of_row);
    if (!grid->pattern_of_row)
        return false;
    number_patterns(grid, layout);
    grid->mobility =
        calloc(TW_SHEET_TABLES * (size_t)grid->n_patterns * (size_t)grid->width + 1, sizeof(float));
    if (!grid->mobility)
        return false;
    grid->edge = tw_table(grid, TW_TABLE_EDGE, 0);
    fill_patterns(grid, layout);
    for (int p = 0; p < tw_count_ports(grid); p++)
        if (pushes(grid, p))
            spare_port(grid, &grid->ports[p]);
    return true;
}

bool tw_grid_lay_sheet(TwGrid *grid, const TwModel *model)
{
    TwLayout layout;
    const bool laid = tw_layout_init(&layout, model) && lay(grid, &layout);
    tw_layout_release(&layout);
    return laid;
}

// Sums of a weight times 1, x and y.
typedef struct Sums {
    double plain, x, y;
} Sums;

static void add_to(Sums *sums, double weight, int x, int y)
{
    *sums = (Sums){sums->plain + weight, sums->x + weight * x, sums->y + weight * y};
}

// Mass, the centre of mass, and second moments about it.
typedef struct Inertia {
    double mass, x, y, xx, xy, yy;
} Inertia;

static Inertia find_inertia(const TwGrid *grid)
{
    Sums mass = {0}, by_x = {0}, by_y = {0};
    for (int y = 0; y < grid->height; y++) {
        const float *mobility = tw_table(grid, TW_TABLE_MOBILITY, grid->pattern_of_row[y]);
        for (int x = 0; x < grid->width; x++) {
            const double own = mobility[x] > 0 ? 1.0 / mobility[x] : 0;
            add_to(&mass, own, x, y);
            add_to(&by_x, own * x, x, y);
            add_to(&by_y, own * y, x, y);
        }
    }
    const double x = mass.x / mass.plain, y = mass.y / mass.plain;
    return (Inertia){mass.plain, x, y, by_x.x - x * mass.x, by_x.y - x * mass.y, by_y.y - y * mass.y};
}

static TwRecoil find_recoil(const TwPort *port, Inertia inertia)
{
    Sums push = {0};
    for (int i = 0; i < port->width * port->height; i++)
        add_to(&push, port->push[i] != 0 ? port->read[i] : 0, port->x + i % port->width,
               port->y + i / port->width);
    const double x_torque = push.x - inertia.x * push.plain, y_torque = push.y - inertia.y * push.plain;
    const double determinant = inertia.xx * inertia.yy - inertia.xy * inertia.xy;
    const double by_column = (inertia.yy * x_torque - inertia.xy * y_torque) / determinant,
                 by_row = (inertia.xx * y_torque - inertia.xy * x_torque) / determinant;
    return (TwRecoil){(float)(push.plain / inertia.mass - by_column * inertia.x - by_row * inertia.y),
                      (float)by_column, (float)by_row};
}

// A two-way link reads the motion that it gives, so it keeps its energy only if it may move the whole sheet.
bool tw_grid_hold_sheet(TwGrid *grid, const TwSite *sites)
{
    grid->recoils = calloc((size_t)tw_count_ports(grid) + 1, sizeof *grid->recoils);
    if (!grid->recoils)
        return false;
    const Inertia inertia = find_inertia(grid);
    for (int p = 0; p < tw_count_ports(grid); p++)
        if (!sites[p].joins)
            grid->recoils[p] = find_recoil(&grid->ports[p], inertia);
    return true;
}
