#include "engine/physics/drawn.h"

#include "engine/physics/lanczos.h"
#include "engine/physics/scratch.h"
#include "engine/preset/drawing.h"

#include <stdlib.h>
#include <string.h>

#define FARTHEST_OUTLINE 3.0   // In cells, along a link to a fixed point.
#define MOST_SOLVED 160000.0   // Cells. A finer grid's lowest mode is taken from one of these.
#define SURVEYED_BREADTH 24.0  // Cells across the body's mean breadth, where its pitch is given,
#define MEASURED_BREADTH 96.0  // and where the outline decides it.
#define LEAST_BREADTH 1.5
#define MOST_MISFIT 1.5  // Between a grid's lowest q and the outline's, as a ratio.

enum {
    SLOTS = 1024,                // At most half are filled.
    MOST_KEPT_POINTS = 1 << 17,  // Over all grids.
};

// A point of any grid with these cells, whatever their aspect.
typedef struct Spot {
    double pulls[2];  // Of the outline, along each axis. Not a number where the point is fixed.
} Spot;

typedef struct Solved {
    int cells[2];  // 0 in an empty slot.
    double aspect, q;
    Spot *spots;  // By rows; NULL if they are not kept.
} Solved;

struct TwDrawn {
    int n_solved, n_kept_points;
    Solved solved[SLOTS];
    max_align_t drawing[];
};

TwDrawn *tw_drawn_new(const TwDrawing *drawing)
{
    TwDrawn *drawn = calloc(1, sizeof *drawn + drawing->n_bytes);
    if (drawn)
        memcpy(drawn->drawing, drawing, drawing->n_bytes);
    return drawn;
}

void tw_drawn_free(TwDrawn *drawn)
{
    for (int i = 0; drawn && i < SLOTS; i++)
        free(drawn->solved[i].spots);
    free(drawn);
}

const TwDrawing *tw_drawn_drawing(const TwDrawn *drawn)
{
    return (const void *)drawn->drawing;
}

// The slot of the model's cells and aspect, or the empty one that they would take. Any aspect matches NAN.
static Solved *slot_for(const TwModel *model, double aspect)
{
    for (unsigned i = 61U * (unsigned)model->cells[0] + (unsigned)model->cells[1];; i++) {
        Solved *slot = &model->drawn->solved[i % SLOTS];
        if (slot->cells[0] == 0 || (memcmp(slot->cells, model->cells, sizeof slot->cells) == 0 &&
                                    !(fabs(slot->aspect - aspect) > 1e-9 * aspect)))
            return slot;
    }
}

// ---- Points ----

// In cells, along one of the four links of a point. They are +x, +y, -x and -y.
static double to_outline(const TwModel *model, int x, int y, int link, double limit)
{
    const double cell[2] = {1.0 / tw_model_intervals(model, 0), 1.0 / tw_model_intervals(model, 1)};
    return tw_drawing_distance(model->drawing, (double[]){x * cell[0], y * cell[1]}, link % 2,
                               (link < 2 ? limit : -limit) * cell[link % 2]) /
           cell[link % 2];
}

static bool surrounded(const TwModel *model, int x, int y, double reach)
{
    const double cell[2] = {1.0 / tw_model_intervals(model, 0), 1.0 / tw_model_intervals(model, 1)};
    return tw_drawing_surrounds(model->drawing, (double[]){x * cell[0], y * cell[1]},
                                (double[]){reach * cell[0], reach * cell[1]});
}

// As on a disc, a point stays fixed if the outline cuts one of its links in the nearer half. So even a cut
// much thinner than a cell has fixed points all along it.
static bool moves(const TwModel *model, int x, int y)
{
    if (x < 1 || y < 1 || x > model->cells[0] || y > model->cells[1])
        return false;
    if (surrounded(model, x, y, 0.5))
        return true;
    for (int link = 0; link < 4; link++)
        if (to_outline(model, x, y, link, 0.5) < 0.5 - 1e-9)
            return false;
    return true;
}

static Spot find_spot(const TwModel *model, int x, int y)
{
    Spot spot = {{0, 0}};
    if (surrounded(model, x, y, 1.5))
        return spot;
    if (!moves(model, x, y))
        return (Spot){{NAN, NAN}};
    for (int link = 0; link < 4; link++)
        if (!moves(model, x + (link == 0) - (link == 2), y + (link == 1) - (link == 3)))
            spot.pulls[link % 2] += 1 / fmax(0.5, to_outline(model, x, y, link, FARTHEST_OUTLINE)) - 1;
    return spot;
}

TwPoint tw_drawn_point(const TwModel *model, int x, int y)
{
    const Spot *kept = slot_for(model, NAN)->spots;
    const int width = tw_outline_points(model, 0);
    const Spot spot = kept && x >= 0 && x < width && y >= 0 && y < tw_outline_points(model, 1)
                          ? kept[y * width + x]
                          : find_spot(model, x, y);
    return isnan(spot.pulls[0])
               ? (TwPoint){0, 0}
               : (TwPoint){1, (float)(spot.pulls[0] + spot.pulls[1] * tw_model_aspect(model))};
}

// Many keys have the same cells. A grid with another aspect uses the first one's.
static Spot *keep_spots(const TwModel *model)
{
    const int width = tw_outline_points(model, 0), n = width * tw_outline_points(model, 1);
    if (slot_for(model, NAN)->spots || model->drawn->n_kept_points + n > MOST_KEPT_POINTS)
        return NULL;
    Spot *spots = tw_scratch((size_t)n, sizeof *spots);
    for (int i = 0; spots && i < n; i++)
        spots[i] = find_spot(model, i % width, i / width);
    model->drawn->n_kept_points += n;
    return spots;
}

// ---- The lowest mode ----

typedef struct Mesh {
    ptrdiff_t width, n_points;
    double aspect;
    double *moves, *own;
} Mesh;

static void add_tension(const void *context, const double *u, double *restrict sum)
{
    const Mesh mesh = *(const Mesh *)context;
    for (ptrdiff_t i = mesh.width; i < mesh.n_points - mesh.width; i++)
        sum[i] +=
            mesh.own[i] * u[i] -
            mesh.moves[i] * ((u[i - 1] + u[i + 1]) + mesh.aspect * (u[i - mesh.width] + u[i + mesh.width]));
}

static double solve(const TwModel *model)
{
    const int width = tw_outline_points(model, 0), n = width * tw_outline_points(model, 1);
    double *start = tw_scratch(3 * (size_t)n, sizeof *start);
    if (!start)
        return NAN;
    const Mesh mesh = {width, n, tw_model_aspect(model), start + n, start + n + n};
    for (int i = 0; i < n; i++) {
        const TwPoint point = tw_drawn_point(model, i % width, i / width);
        start[i] = mesh.moves[i] = point.mobility;
        mesh.own[i] = 2 * (1 + mesh.aspect) + point.edge;
    }
    const double q = tw_lanczos_lowest(add_tension, &mesh, start, (size_t)n);
    free(start);
    return q;
}

static double recall(const TwModel *model)
{
    Solved *slot = slot_for(model, tw_model_aspect(model));
    if (slot->cells[0] > 0)
        return slot->q;
    if (2 * model->drawn->n_solved >= SLOTS)
        return solve(model);
    model->drawn->n_solved++;
    *slot = (Solved){{model->cells[0], model->cells[1]}, tw_model_aspect(model), NAN, keep_spots(model)};
    return slot->q = solve(model);
}

// In 1 / m^2, from square cells of which so many span the body's mean breadth.
static double survey(TwModel model, double cells_across)
{
    const double aspect = tw_drawing_aspect(model.drawing), breadth = model.drawing->breadth;
    const double along_x = fmin(cells_across / breadth, sqrt(MOST_SOLVED / aspect));
    if (along_x * breadth < LEAST_BREADTH)
        return NAN;
    model.cells[0] = (int)fmax(1, along_x);
    model.cells[1] = (int)fmax(1, along_x * aspect);
    return recall(&model) / pow(tw_model_spacing(&model, 0), 2);
}

double tw_drawn_exact_lowest(const TwModel *model)
{
    return survey(*model, model->pitched ? SURVEYED_BREADTH : MEASURED_BREADTH);
}

double tw_drawn_lowest(const TwModel *model)
{
    const double area = pow(tw_model_spacing(model, 0), 2), exact = model->drawn_lowest * area;
    if (isnan(exact))
        return NAN;
    if ((double)model->cells[0] * model->cells[1] > MOST_SOLVED)
        return survey(*model, INFINITY) * area;
    const double q = recall(model);
    return q < exact * MOST_MISFIT && q > exact / MOST_MISFIT ? q : NAN;
}
