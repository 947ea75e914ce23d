// Many cuts give the same ratios. Gauss-Newton steps with a slight pull towards no cut find the gentlest.
#include "engine/physics/undercut.h"

#include "engine/physics/banded.h"
#include "kernels/attributes.h"

#include <math.h>
#include <string.h>

#define PULL 3e-4          // On the terms, beside errors in the logarithms of the ratios.
#define LESS_WEIGHT 0.15   // Of each overtone than the one below.
#define HIGHEST_SHARE 0.4  // Of the rate. An overtone above it is left to itself.
#define MOST_MISS_CENTS 30

enum {
    MOST_STEPS = 24,
};

// Logarithms of the overtones' q over the lowest mode's.
typedef struct Aim {
    int cells, n;
    double logs[TW_MAX_OVERTONES];
} Aim;

typedef struct Misses {
    double of[TW_MAX_OVERTONES];  // Weighted.
    double cost;
    double q[TW_CUT_MODES];
} Misses;

// `near` are those of a cut much like them all.
static void find_misses(const TwBar *bars, int n_bars, const Aim *aim, const Misses *near, Misses *found)
{
    double q[TW_CUT_TERMS][TW_CUT_MODES];
    for (int b = 0; b < n_bars; b++)
        memcpy(q[b], near->q, sizeof q[b]);
    const int n = tw_bar_modes_near(bars, n_bars, aim->cells, aim->n + 1, q) - 1;
    for (int b = 0; b < n_bars; b++) {
        Misses *misses = &found[b];
        *misses = (Misses){{0}, 0, {0}};
        memcpy(misses->q, q[b], sizeof q[b]);
        double weight = 1;
        for (int i = 0; i < n; i++) {
            misses->of[i] = weight * (log(q[b][i + 1] / q[b][0]) - aim->logs[i]);
            misses->cost += pow(misses->of[i], 2);
            weight *= LESS_WEIGHT;
        }
        for (int j = 0; j < TW_CUT_TERMS; j++)
            misses->cost += pow(PULL * bars[b].cut.terms[j], 2);
    }
}

static void find_step(const TwBar *bar, const Aim *aim, const Misses *misses, double step[TW_CUT_TERMS])
{
    const double nudge = 1e-3;
    TwBar nudged[TW_CUT_TERMS];
    for (int j = 0; j < TW_CUT_TERMS; j++) {
        nudged[j] = *bar;
        nudged[j].cut.terms[j] += nudge;
    }
    Misses slopes[TW_CUT_TERMS];
    find_misses(nudged, TW_CUT_TERMS, aim, misses, slopes);
    for (int j = 0; j < TW_CUT_TERMS; j++) {
        step[j] = -PULL * PULL * bar->cut.terms[j];
        for (int i = 0; i < aim->n; i++) {
            slopes[j].of[i] = (slopes[j].of[i] - misses->of[i]) / nudge;
            step[j] -= slopes[j].of[i] * misses->of[i];
        }
    }
    double entries[TW_CUT_TERMS * TW_CUT_TERMS] = {0};
    TwBanded normal = {TW_CUT_TERMS, TW_CUT_TERMS - 1, entries};
    for (int j = 0; j < TW_CUT_TERMS; j++) {
        // What is still missed shortens the step, as in Levenberg's method.
        tw_banded_row(&normal, j)[0] = PULL * PULL + misses->cost;
        for (int k = j; k < TW_CUT_TERMS; k++)
            for (int i = 0; i < aim->n; i++)
                tw_banded_row(&normal, j)[k - j] += slopes[j].of[i] * slopes[k].of[i];
    }
    if (tw_banded_factor(&normal))
        tw_banded_solve(&normal, step, 1);
}

// False once there is little left to gain.
static bool improve(TwBar *bar, const Aim *aim, Misses *misses)
{
    double step[TW_CUT_TERMS];
    find_step(bar, aim, misses, step);
    for (int halvings = 0; halvings < 5; halvings++) {
        TwBar tried = *bar;
        for (int j = 0; j < TW_CUT_TERMS; j++)
            tried.cut.terms[j] += ldexp(step[j], -halvings);
        Misses found;
        find_misses(&tried, 1, aim, misses, &found);
        if (found.cost < misses->cost) {
            const bool gaining = found.cost < 0.97 * misses->cost;
            *bar = tried;
            *misses = found;
            return gaining;
        }
    }
    return false;
}

static void solve(TwBar *bar, const Aim *aim)
{
    bar->cut.thickest = 1;
    Misses misses;
    find_misses(bar, 1, aim, &(Misses){{0}, 0, {0}}, &misses);
    for (int i = 0; i < MOST_STEPS && improve(bar, aim, &misses); i++)
        continue;
    double thickest = 0;
    for (int point = 1; point <= aim->cells; point++)
        thickest = fmax(thickest, tw_bar_mass(bar, aim->cells, point));
    bar->cut.thickest = thickest;
}

static void survey_cut(TwBar *bar)
{
    Aim aim = {TW_CONTINUOUS_BAR_CELLS, bar->n_overtones, {0}};
    for (int i = 0; i < aim.n; i++)
        aim.logs[i] = log(bar->overtones[i]);
    solve(bar, &aim);
    bar->first_cut = bar->cut;
    (void)tw_bar_modes(bar, TW_CONTINUOUS_BAR_CELLS, 1, &bar->exact);
    bar->exact *= TW_CONTINUOUS_BAR_CELLS * TW_CONTINUOUS_BAR_CELLS;
    bar->bulk = 0;
    for (int point = 1; point <= TW_CONTINUOUS_BAR_CELLS; point++)
        bar->bulk += tw_bar_mass(bar, TW_CONTINUOUS_BAR_CELLS, point) / TW_CONTINUOUS_BAR_CELLS;
}

// Neighbouring keys mostly ask for the same overtones, so the last survey is kept.
static TwBar surveyed(TwBar bar)
{
    static _Thread_local TwBar last;
    if (!tw_bars_alike(&bar, &last)) {
        last = bar;
        survey_cut(&last);
    }
    last.tuned_hz = bar.tuned_hz;
    return last;
}

// One copy has one cut for all keys.
TwBar tw_bar_of(const TwBodySpec *spec, int key)
{
    static const double wavenumbers[] = {[TW_EDGES_SUPPORTED] = M_PI,
                                         [TW_EDGES_CLAMPED] = 4.730040745,
                                         [TW_EDGES_FREE] = 4.730040745,
                                         [TW_EDGES_CLAMPED_FREE] = 1.875104069};
    const bool tine = spec->edges == TW_EDGES_CLAMPED_FREE;
    key = spec->per_note ? key : 60;
    TwBar bar = {.ends = {tine ? TW_EDGES_CLAMPED : spec->edges, tine ? TW_EDGES_FREE : spec->edges},
                 .n_overtones = spec->overtones.n_axes,
                 .tuned_hz = tw_curve_or(&spec->pitch, key, 0),
                 .exact = pow(wavenumbers[spec->edges], 2),
                 .bulk = 1};
    for (int i = 0; i < bar.n_overtones; i++)
        bar.overtones[i] = tw_curve_at(&spec->overtones.axis[i], key);
    return bar.n_overtones > 0 ? surveyed(bar) : bar;
}

// A mode's q is in proportion to the sine of half its phase step.
void tw_bar_cut(TwBar *bar, int cells, int rate)
{
    if (bar->n_overtones == 0)
        return;
    const double share = bar->tuned_hz / rate;
    Aim aim = {cells, 0, {0}};
    for (; aim.n < bar->n_overtones && bar->overtones[aim.n] * share < HIGHEST_SHARE; aim.n++)
        aim.logs[aim.n] = log(sin(M_PI * bar->overtones[aim.n] * share) / sin(M_PI * share));
    bar->cut = bar->first_cut;
    solve(bar, &aim);
}

static TwStatus check_key(const TwBodySpec *spec, int key, TwError *error)
{
    const TwBar bar = tw_bar_of(spec, key);
    double q[TW_CUT_MODES];
    (void)tw_bar_modes(&bar, TW_CONTINUOUS_BAR_CELLS, bar.n_overtones + 1, q);
    for (int i = bar.n_overtones - 1; i >= 0; i--)
        if (fabs(1200 * log2(q[i + 1] / q[0] / bar.overtones[i])) > MOST_MISS_CENTS)
            return TW_REFUSE(
                error, spec->overtones.mark,
                "no cut gives these; the nearest has %.3g in place of %g. A marimba has [4, 10], a "
                "xylophone [3, 6], and an even bar [2.76, 5.4]",
                q[i + 1] / q[0], bar.overtones[i]);
    return TW_OK;
}

TwStatus tw_check_bar(const TwBodySpec *spec, TwError *error)
{
    if (spec->overtones.n_axes == 0)
        return TW_OK;
    if (spec->edges != TW_EDGES_FREE)
        return TW_REFUSE(error, spec->overtones.mark, "only a bar with `edges: free` can be undercut");
    TwStatus status = TW_OK;
    for (const TwCurve *curve = spec->overtones.axis; curve < spec->overtones.axis + spec->overtones.n_axes;
         curve++)
        for (int i = 0; i < curve->n_points && status == TW_OK; i++)
            status = check_key(spec, curve->points[i].key, error);
    return status;
}
