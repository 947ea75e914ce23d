#include "engine/physics/bar.h"

#include "engine/physics/wide.h"
#include "kernels/attributes.h"

#include <math.h>
#include <string.h>

// No mode of any cut or grid is outside these. A round trial could make a pivot vanish, and the slope with
// it.
#define LEAST_Q 1.013e-6
#define MOST_Q 101.3
#define SETTLED 2e-8    // A step in q^2, as a share of it.
#define NO_PIVOT 1e-30  // Changes none but 0.

enum {
    LANES = TW_CUT_MODES,  // Modes that are sought together.
};

static double cosine_at(int cells, int point)
{
    return cos(2 * M_PI * (point - 0.5) / cells);
}

static double thickness_at(const TwBar *bar, double cosine)
{
    if (bar->n_overtones == 0)
        return 1;
    double sum = 0, last = 1, next = cosine;
    for (int j = 0; j < TW_CUT_TERMS; j++) {
        sum += bar->cut.terms[j] * next;
        const double after = 2 * cosine * next - last;
        last = next;
        next = after;
    }
    return exp(1 - 2 / (exp(2 * sum) + 1)) / bar->cut.thickest;  // tanh() takes three times as long.
}

double tw_bar_mass(const TwBar *bar, int cells, int point)
{
    return point < 1 || point > cells ? 0 : thickness_at(bar, cosine_at(cells, point));
}

// Beyond a clamped end lies the mirror image of the inside, which doubles the curvature on it. A free end has
// no moment.
static double rigidity_at(const TwBar *bar, int cells, int point, double thickness)
{
    if (point < 1 || point > cells)
        return bar->ends[point > 0] == TW_EDGES_CLAMPED ? 2 : 0;
    if ((point == 1 && bar->ends[0] == TW_EDGES_FREE) || (point == cells && bar->ends[1] == TW_EDGES_FREE))
        return 0;
    return thickness * thickness * thickness;
}

double tw_bar_rigidity(const TwBar *bar, int cells, int point)
{
    return rigidity_at(bar, cells, point, tw_bar_mass(bar, cells, point));
}

// K u = q^2 M u, where K has two diagonals on either side of its own. Row i is point i + 1.
typedef struct Pencil {
    int n, n_rigid;
    double mass[TW_MAX_BAR_CELLS], own[TW_MAX_BAR_CELLS], near[TW_MAX_BAR_CELLS], far[TW_MAX_BAR_CELLS];
} Pencil;

static int count_rigid(const TwBar *bar)
{
    return tw_bar_free_ends(bar) == 2 ? 2 : 0;
}

static void fill_stiffness(Pencil *pencil, const TwBar *bar, int cells)
{
    pencil->n = cells;
    pencil->n_rigid = count_rigid(bar);
    double before = rigidity_at(bar, cells, 0, 0),
           here = rigidity_at(bar, cells, 1, cells > 0 ? pencil->mass[0] : 0);
    for (int i = 0; i < cells; i++) {
        const double after = rigidity_at(bar, cells, i + 2, i + 1 < cells ? pencil->mass[i + 1] : 0);
        pencil->own[i] = before + 4 * here + after;
        pencil->near[i] = i > 0 ? -2 * (before + here) : 0;
        pencil->far[i] = i > 1 ? before : 0;
        before = here;
        here = after;
    }
}

// A cut is symmetric.
static void fill_pencils(Pencil *pencils, const TwBar *bars, int n_bars, int cells)
{
    for (int i = 0; 2 * i < cells; i++) {
        const double cosine = cosine_at(cells, i + 1);
        for (int b = 0; b < n_bars; b++)
            pencils[b].mass[i] = pencils[b].mass[cells - 1 - i] = thickness_at(&bars[b], cosine);
    }
    for (int b = 0; b < n_bars; b++)
        fill_stiffness(&pencils[b], &bars[b], cells);
}

// The pivots of K - q^2 M, so far. A name that starts with d_ is a derivative by q^2.
typedef struct Sounding {
    double below[LANES];  // By Sylvester's law, one is negative for each mode below q.
    double slope[LANES];  // Of the logarithm of their product, against q^2.
    double inverse[2][LANES], d_inverse[2][LANES], near[LANES], d_near[LANES];
} Sounding;

TW_INLINE void sound_row(const Pencil *restrict pencil, int i, const double *restrict squares,
                         Sounding *restrict s)
{
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        const double far = pencil->far[i] * s->inverse[1][lane],
                     d_far = pencil->far[i] * s->d_inverse[1][lane];
        const double near = pencil->near[i] - far * s->near[lane],
                     d_near = -d_far * s->near[lane] - far * s->d_near[lane];
        const double pivot = pencil->own[i] - squares[lane] * pencil->mass[i] - far * pencil->far[i] -
                             near * near * s->inverse[0][lane] + NO_PIVOT;
        const double d_pivot = -pencil->mass[i] - d_far * pencil->far[i] -
                               near * (2 * d_near * s->inverse[0][lane] + near * s->d_inverse[0][lane]);
        s->inverse[1][lane] = s->inverse[0][lane];
        s->d_inverse[1][lane] = s->d_inverse[0][lane];
        s->inverse[0][lane] = 1 / pivot;
        s->d_inverse[0][lane] = -d_pivot * s->inverse[0][lane] * s->inverse[0][lane];
        s->below[lane] += 0.5 - copysign(0.5, pivot);
        s->slope[lane] += d_pivot * s->inverse[0][lane];
        s->near[lane] = near;
        s->d_near[lane] = d_near;
    }
}

// Each pivot waits for a division by the last, so several pencils take little longer than one.
TW_WIDE static void sound(const Pencil *pencils, int n_pencils, double squares[][LANES], Sounding *found)
{
    for (int p = 0; p < n_pencils; p++)
        found[p] = (Sounding){0};
    for (int i = 0; i < pencils->n; i++)
        for (int p = 0; p < n_pencils; p++)
            sound_row(&pencils[p], i, squares[p], &found[p]);
}

// For one mode's q^2.
typedef struct Search {
    double low, high, last_step;
    bool done;
} Search;

// Takes Newton's step if no other mode is in the way and the steps are shrinking, and otherwise bisects.
// `beyond` is 1 just above the mode, and 0 just below.
static double next_trial(Search *search, double square, double beyond, double slope)
{
    *(beyond > 0 ? &search->high : &search->low) = square;
    const double aim = square - 1 / slope;
    const bool trusted = (beyond == 0 || beyond == 1) && aim >= search->low && aim <= search->high &&
                         fabs(aim - square) < 0.6 * search->last_step;
    const double next = trusted ? aim : sqrt(search->low * search->high);
    search->last_step = fabs(next - square);
    search->done = search->last_step < SETTLED * next;
    return next;
}

// Up to LANES modes of each pencil, from `first` on. `q` holds guesses, or zeros.
static void find_modes(const Pencil *pencils, int n_pencils, int first, int n, double q[][LANES])
{
    Search searches[TW_CUT_TERMS][LANES];
    for (int p = 0; p < n_pencils; p++) {
        for (int lane = 0; lane < LANES; lane++) {
            searches[p][lane] = (Search){LEAST_Q * LEAST_Q, MOST_Q * MOST_Q, INFINITY, lane >= n};
            q[p][lane] = lane < n && q[p][lane] > 0 ? q[p][lane] * q[p][lane] : LEAST_Q * MOST_Q;
        }
    }
    for (bool done = false; !done;) {
        Sounding found[TW_CUT_TERMS];
        sound(pencils, n_pencils, q, found);
        done = true;
        for (int p = 0; p < n_pencils; p++) {
            for (int lane = 0; lane < n; lane++) {
                const double beyond = found[p].below[lane] - pencils->n_rigid - first - lane;
                if (!searches[p][lane].done)
                    q[p][lane] = next_trial(&searches[p][lane], q[p][lane], beyond, found[p].slope[lane]);
                done &= searches[p][lane].done;
            }
        }
    }
    for (int p = 0; p < n_pencils; p++)
        for (int lane = 0; lane < LANES; lane++)
            q[p][lane] = lane < n ? sqrt(q[p][lane]) : 0;
}

static int count_modes(const TwBar *bar, int cells, int most)
{
    return tw_max(0, tw_min(most, cells - count_rigid(bar)));
}

int tw_bar_modes_near(const TwBar *bars, int n_bars, int cells, int n_modes, double q[][TW_CUT_MODES])
{
    Pencil pencils[TW_CUT_TERMS];
    fill_pencils(pencils, bars, n_bars, cells);
    const int n = count_modes(bars, cells, n_modes);
    find_modes(pencils, n_bars, 0, n, q);
    return n;
}

int tw_bar_modes(const TwBar *bar, int cells, int n_modes, double *q)
{
    Pencil pencil;
    fill_pencils(&pencil, bar, 1, cells);
    const int n = count_modes(bar, cells, tw_min(n_modes, TW_MAX_MODES));
    memset(q, 0, (size_t)tw_min(n_modes, TW_MAX_MODES) * sizeof *q);
    for (int first = 0; first < n; first += LANES) {
        double found[LANES] = {0};
        find_modes(&pencil, 1, first, tw_min(LANES, n - first), &found);
        memcpy(q + first, found, (size_t)tw_min(LANES, n - first) * sizeof *q);
    }
    return n;
}

double tw_bar_top_mode(const TwBar *bar, int cells)
{
    Pencil pencil;
    fill_pencils(&pencil, bar, 1, cells);
    double q[LANES] = {0};
    find_modes(&pencil, 1, cells - pencil.n_rigid - 1, 1, &q);
    return q[0];
}

// A cut is symmetric, so the centre of mass is the middle.
void tw_bar_hold(const TwBar *bar, int cells, float *weights)
{
    Pencil pencil;
    fill_pencils(&pencil, bar, 1, cells);
    double mass = 0, inertia = 0, force = 0, torque = 0;
    for (int i = 0; i < cells; i++) {
        const double own = pencil.mass[i], arm = i - (cells - 1) / 2.0;
        mass += own;
        inertia += own * arm * arm;
        force += weights[i];
        torque += weights[i] * arm;
    }
    for (int i = 0; i < cells; i++)
        weights[i] = (float)(weights[i] -
                             pencil.mass[i] * (force / mass + (i - (cells - 1) / 2.0) * torque / inertia));
}
