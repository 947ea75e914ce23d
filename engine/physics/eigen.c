#include "engine/physics/eigen.h"

#include "engine/physics/banded.h"
#include "engine/physics/jacobi.h"
#include "engine/physics/scratch.h"
#include "kernels/attributes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SETTLED 2e-6  // The change in a value, as a share of it, at which to stop: 0.002 cent.

enum {
    MAX_PASSES = 60
};

// The unknowns are the moving points' u times the root of their mass.
typedef struct Solver {
    const TwOperator *body;
    size_t n_points;
    int *unknown;  // Of each point; -1 where it is fixed.
    double *probe, *force;
    TwBanded matrix;
    double shift;  // Added to every value, so that rigid modes can be factored.
    int n_vectors;
    double *vectors, *images;  // [unknown][n_vectors]: orthonormal, and what the inverse makes of them.
    double values[TW_MAX_MATRIX];
} Solver;

// Along the shorter axis first, which keeps the band narrow.
static void number_unknowns(Solver *s)
{
    const TwOperator *body = s->body;
    const bool by_rows = body->width <= body->height;
    const int inner = tw_min(body->width, body->height), outer = tw_max(body->width, body->height);
    for (int j = 0; j < outer; j++) {
        for (int i = 0; i < inner; i++) {
            const int point = by_rows ? j * body->width + i : i * body->width + j;
            s->unknown[point] = body->mass[point] > 0 ? s->matrix.n++ : -1;
        }
    }
    s->matrix.reach = tw_min(body->reach * (inner + 1), tw_max(s->matrix.n - 1, 0));
}

// Enters what a probed point has done to those within its reach.
static void enter_column(Solver *s, int x, int y)
{
    const TwOperator *body = s->body;
    const int probed = y * body->width + x, column = s->unknown[probed];
    for (int j = tw_max(0, y - body->reach); j <= tw_min(body->height - 1, y + body->reach); j++) {
        for (int i = tw_max(0, x - body->reach); i <= tw_min(body->width - 1, x + body->reach); i++) {
            const int point = j * body->width + i, row = s->unknown[point];
            if (row >= 0 && row <= column)
                tw_banded_row(&s->matrix, row)[column - row] =
                    s->force[point] / sqrt(body->mass[point] * body->mass[probed]);
        }
    }
}

// Points too far apart to act on the same one are probed together.
static void probe(Solver *s, int x_phase, int y_phase)
{
    const TwOperator *body = s->body;
    const int width = body->width, period = 2 * body->reach + 1;
    memset(s->probe, 0, s->n_points * sizeof *s->probe);
    for (int y = y_phase; y < body->height; y += period)
        for (int x = x_phase; x < width; x += period)
            s->probe[y * width + x] = body->mass[y * width + x] > 0;
    body->apply(body->context, s->probe, s->force);
    for (int y = y_phase; y < body->height; y += period)
        for (int x = x_phase; x < width; x += period)
            enter_column(s, x, y);
}

static bool factor(Solver *s)
{
    const TwOperator *body = s->body;
    const int period = 2 * body->reach + 1;
    for (int i = 0; i < period * period; i++)
        probe(s, i % period, i / period);
    double largest = 0;
    for (int i = 0; i < s->matrix.n; i++)
        largest = fmax(largest, tw_banded_row(&s->matrix, i)[0]);
    const double slight = 0.01 * pow(tw_max(body->width, body->height), -2 * body->reach);
    s->shift = body->n_rigid > 0 ? largest * fmax(slight, 1e-13) : 0;
    for (int i = 0; i < s->matrix.n; i++)
        tw_banded_row(&s->matrix, i)[0] += s->shift;
    return tw_banded_factor(&s->matrix);
}

// products[a][b] is vector a of `left` times vector b of `right`, for b from a on.
static void multiply(const Solver *s, const double *left, const double *right, TwMatrix products)
{
    const int n = s->n_vectors;
    memset(products, 0, (size_t)n * sizeof *products);
    for (int i = 0; i < s->matrix.n; i++, left += n, right += n)
        for (int a = 0; a < n; a++)
            for (int b = a; b < n; b++)
                products[a][b] += left[a] * right[b];
}

static void orthonormalise(Solver *s)
{
    const int n = s->n_vectors;
    double *const end = s->vectors + (ptrdiff_t)s->matrix.n * n;
    for (int a = 0; a < n; a++) {
        double overlaps[TW_MAX_MATRIX] = {0};
        for (const double *row = s->vectors; row < end; row += n)
            for (int b = a; b < n; b++)
                overlaps[b] += row[a] * row[b];
        const double scale = 1 / sqrt(overlaps[a]);
        for (double *row = s->vectors; row < end; row += n) {
            const double unit = row[a] *= scale;
            for (int b = a + 1; b < n; b++)
                row[b] -= unit * scale * overlaps[b];
        }
    }
}

// Of the diagonal.
static int find_largest(TwMatrix matrix, int n)
{
    int largest = 0;
    for (int i = 1; i < n; i++)
        largest = matrix[i][i] > matrix[largest][largest] ? i : largest;
    return largest;
}

// Applies the inverse, and turns the images into the best modes that they span, lowest first.
static void improve(Solver *s)
{
    const int n = s->n_vectors;
    memcpy(s->images, s->vectors, (size_t)s->matrix.n * (size_t)n * sizeof *s->images);
    tw_banded_solve(&s->matrix, s->images, n);
    TwMatrix inverse, turns;
    multiply(s, s->vectors, s->images, inverse);
    for (int a = 0; a < n; a++)
        for (int b = 0; b < a; b++)
            inverse[a][b] = inverse[b][a];
    tw_diagonalise(inverse, turns, n);
    for (int a = 0; a < n; a++) {
        const int mode = find_largest(inverse, n);
        double squares = 0;
        for (ptrdiff_t i = 0; i < s->matrix.n; i++) {
            double sum = 0;
            for (int b = 0; b < n; b++)
                sum += turns[mode][b] * s->images[i * n + b];
            s->vectors[i * n + a] = sum;
            squares += sum * sum;
        }
        s->values[a] = inverse[mode][mode] / squares - s->shift;
        inverse[mode][mode] = -INFINITY;
    }
    orthonormalise(s);
}

static void iterate(Solver *s, int n_wanted)
{
    unsigned short seed[3] = {1, 2, 3};
    for (ptrdiff_t i = 0; i < (ptrdiff_t)s->matrix.n * s->n_vectors; i++)
        s->vectors[i] = erand48(seed) - 0.5;
    orthonormalise(s);
    bool settled = false;
    for (int pass = 0; pass < MAX_PASSES && !settled; pass++) {
        double before[TW_MAX_MATRIX];
        memcpy(before, s->values, sizeof before);
        improve(s);
        settled = true;
        for (int i = s->body->n_rigid; i < n_wanted; i++)
            settled &= fabs(s->values[i] - before[i]) <= SETTLED * s->values[i];
    }
}

static void report(const Solver *s, int mode, double *value, double *shape)
{
    *value = s->values[mode];
    for (size_t point = 0; shape && point < s->n_points; point++) {
        const ptrdiff_t i = s->unknown[point];
        shape[point] = i < 0 ? 0 : s->vectors[i * s->n_vectors + mode] / sqrt(s->body->mass[point]);
    }
}

static int solve(Solver *s, int n_modes, double *values, double *shapes)
{
    number_unknowns(s);
    const int n_rigid = s->body->n_rigid, n = s->matrix.n;
    n_modes = tw_min(tw_min(n_modes, TW_MAX_SOLVED_MODES), n - n_rigid);
    if (n_modes <= 0)
        return 0;
    s->n_vectors = tw_min(n, (n_rigid + n_modes + n_modes / 2 + 5) & ~1);
    s->matrix.entries =
        tw_scratch((size_t)n * (size_t)(s->matrix.reach + 1 + 2 * s->n_vectors) + 1, sizeof(double));
    if (!s->matrix.entries)
        return -1;
    s->vectors = tw_banded_row(&s->matrix, n);
    s->images = s->vectors + (ptrdiff_t)n * s->n_vectors;
    if (!factor(s))
        return 0;
    iterate(s, n_rigid + n_modes);
    for (int i = 0; i < n_modes; i++)
        report(s, n_rigid + i, &values[i], shapes ? shapes + (size_t)i * s->n_points : NULL);
    return n_modes;
}

int tw_lowest_modes(const TwOperator *body, int n_modes, double *values, double *shapes)
{
    const size_t n_points = (size_t)body->width * (size_t)body->height;
    int *unknown = tw_scratch(n_points, sizeof *unknown);
    double *probes = tw_scratch(2 * n_points, sizeof *probes);
    int found = -1;
    if (unknown && probes) {
        Solver s = {.body = body,
                    .n_points = n_points,
                    .unknown = unknown,
                    .probe = probes,
                    .force = probes + n_points};
        found = solve(&s, n_modes, values, shapes);
        free(s.matrix.entries);
    }
    free(unknown);
    free(probes);
    return found;
}
