// A point on a surface has no finite impedance, so a contact of one cell would get louder with the rate. Each
// is a raised cosine of a fixed physical width instead, interpolated on to the grid.
#include "engine/physics/footprint.h"

#include "kernels/attributes.h"

#include <math.h>

enum {
    SAMPLES = 128
};

static double radius_m(const TwModel *model)
{
    if (model->solid == TW_SOLID_STRING)
        return fmin(0.005, model->size_m[0] / 100);
    return fmin(0.01, fmin(model->size_m[0], model->size_m[1]) / 16);
}

double tw_footprint_variance(const TwModel *model)
{
    return (1.0 / 3 - 2 / (M_PI * M_PI)) * pow(radius_m(model), 2);
}

// The phase of the lowest mode from one point to the next. A free body's is nearly straight at its edges.
static double phase_step(const TwModel *model, int axis)
{
    return model->free || model->is_bar ? 1e-3 : M_PI / (model->cells[axis] + 1);
}

static void add_weight(TwSpread *spread, int point, double weight)
{
    if (point >= spread->first && point < spread->first + spread->n)
        spread->weights[point - spread->first] += weight;
}

// A short string's upper partials have only a few points to a wave, and interpolating between two of them
// would lose decibels. A port can cover all of such a string, and so meet each of its modes exactly.
static TwSpread over_all_modes(const TwModel *model, double fraction)
{
    TwSpread spread = {.first = 1, .n = model->cells[0]};
    const int period = 2 * (spread.n + 1);
    double sines[2 * (TW_MAX_FOOTPRINT + 1)];
    for (int i = 0; i < period; i++)
        sines[i] = sin(i * phase_step(model, 0));
    for (int mode = 1; mode <= spread.n; mode++) {
        const double share = 2 * sin(mode * M_PI * fraction) / (spread.n + 1);
        for (int i = 0; i < spread.n; i++)
            spread.weights[i] += share * sines[mode * (i + 1) % period];
    }
    return spread;
}

// The last point stands for the half cell between it and a free end.
static double middle_on_bar(const TwModel *model, double fraction)
{
    const TwBar *bar = &model->bar;
    return fmin(fmax(tw_bar_point_at(bar, model->cells[0], fraction), bar->ends[0] == TW_EDGES_FREE),
                model->cells[0] + (bar->ends[1] != TW_EDGES_FREE));
}

// The sum of n cosines, whose angles are `step` apart and centred on 0.
static double sum_cosines(int n, double step)
{
    return sin(n * step / 2) / sin(step / 2);
}

// The raised cosine is sampled, and each sample is shared between the points on either side. Sines in place
// of straight lines interpolate the lowest mode exactly, even on a string of three cells. All samples between
// two points are summed at once, as there are ports for every key and every stop of a knob.
static void add_samples(TwSpread *spread, double middle, double radius, double theta)
{
    const double step = 2 * radius / SAMPLES, start = middle - radius + step / 2;
    const double turn = step * theta, window_turn = 2 * M_PI / SAMPLES, scale = 1 / (SAMPLES * sin(theta));
    for (int first = 0, point = (int)floor(start); first < SAMPLES; point++) {
        const int n = (int)fmin(ceil((point + 1 - start) / step), SAMPLES) - first;
        const double centre = first + (n - 1) / 2.0, window = (centre + 0.5) * window_turn - M_PI;
        const double with = sum_cosines(n, turn + window_turn), against = sum_cosines(n, turn - window_turn);
        // The window's parts that are even and odd about the centre, each times the same part of a sine.
        const double even = sum_cosines(n, turn) + cos(window) * (with + against) / 2,
                     odd = sin(window) * (with - against) / 2;
        const double past = (start + centre * step - point) * theta, before = theta - past;
        add_weight(spread, point, scale * (even * sin(before) - odd * cos(before)));
        add_weight(spread, point + 1, scale * (even * sin(past) + odd * cos(past)));
        first += n;
    }
}

TwSpread tw_footprint(const TwModel *model, int axis, double fraction, bool local)
{
    if (axis >= tw_model_axes(model))
        return (TwSpread){0, 1, {1}};
    if (!local && model->solid == TW_SOLID_STRING && !model->is_bar && model->cells[0] <= TW_MAX_FOOTPRINT)
        return over_all_modes(model, fraction);
    const double middle = model->is_bar ? middle_on_bar(model, fraction)
                                        : model->free + fraction * tw_model_intervals(model, axis);
    const double radius =
        fmin(radius_m(model) / tw_model_spacing(model, axis), TW_MAX_FOOTPRINT / 2.0 - 1.01);
    TwSpread spread = {.first = tw_max(1, (int)floor(middle - radius))};
    spread.n = tw_min(model->cells[axis], (int)ceil(middle + radius)) - spread.first + 1;

    add_samples(&spread, middle, radius, phase_step(model, axis));
    return spread;
}

// The first link's slope falls short of the slope at the end by sin(theta) / theta.
double tw_end_force(const TwModel *model)
{
    const double theta = phase_step(model, 0);
    return tw_model_cell_mass(model) * model->rate * theta / sin(theta);
}
