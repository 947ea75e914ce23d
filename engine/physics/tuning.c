// A mode with the W and G of kernels/schemes/solid.h keeps r = sqrt(1 - G) of its amplitude at each step, and
// has W = (1 - r)^2 + 4 r sin^2(pi f / rate).
#include "engine/physics/tuning.h"

#include "engine/physics/modes.h"

#include <math.h>

#define STABLE_BELOW 3.98  // The bound is 4; the rest is for rounding.
#define NEVER_ABOVE 3.99
#define MOST_AIR_KG_M3 0.6  // The mass that air adds to a low mode, for each metre of the head's size.
#define HIGH_HZ 5000        // Where `decay_high` holds.

#define LEAST_BAR_DRAG 0.1  // As a share of its loss. Nothing else stops a free one that is set adrift.

typedef struct Fit {
    double tension, stiffness, viscosity, drag;
    double creep;  // G for each q^2.
} Fit;

static double loss_for(const TwModel *model, double decay_s)
{
    return -expm1(-6 * M_LN10 / (decay_s * model->rate));
}

static double squared_sine(const TwModel *model, double hz)
{
    return pow(sin(M_PI * hz / model->rate), 2);
}

// Loss flattens a mode, and (1 - r)^2 makes up for that. A body without a pitch keeps its physical values.
static double restoring_for(const TwModel *model, double sine2, double loss)
{
    const double r = sqrt(1 - fmin(loss, 1));
    return (model->pitched ? pow(1 - r, 2) : 0) + 4 * r * sine2;
}

static double restoring_at(Fit fit, double q)
{
    return (fit.tension + fit.stiffness * q) * q;
}

static Fit fit_of(TwWeights w)
{
    return (Fit){w.tension, w.stiffness, w.viscosity, w.drag, (double)w.creep * w.stiffness};
}

// The highest of a string's first twelve partials that its grid carries well. Bends and knobs keep to it.
static int second_partial(const TwModel *model)
{
    const double limit_hz = fmin(10000, 0.23 * model->rate);
    int n = 1;
    while (n < 12 && n < model->cells[0] &&
           model->pitch_hz * tw_partial(model->resting_inharmonicity, n + 1) < limit_hz)
        n++;
    return n;
}

// What a fit needs that no bend changes. Choosing a grid takes hundreds of fits.
typedef struct Aims {
    double loss, high_loss, high_restoring;
    double lowest_viscous;
    double partial,
        partial_q;  // A string's second_partial() over its first, and its q; 0 if it has only one.
} Aims;

static Aims aims_of(const TwModel *model)
{
    Aims aims = {.loss = loss_for(model, model->decay_s),
                 .high_loss = loss_for(model, model->decay_high_s),
                 .lowest_viscous = tw_grid_viscous(model, model->lowest)};
    aims.high_restoring =
        restoring_for(model, squared_sine(model, fmin(HIGH_HZ, 0.4 * model->rate)), aims.high_loss);
    const int n = model->solid == TW_SOLID_STRING && !model->is_bar ? second_partial(model) : 1;
    if (n > 1) {
        aims.partial = tw_partial(model->inharmonicity, n);
        aims.partial_q = tw_grid_wave(model, 0, n);
    }
    return aims;
}

// At one bend: the lowest mode's W, and the squared sine of a string's second partial.
typedef struct Pitch {
    double restoring, partial_sine2;
} Pitch;

// Puts two partials in their places: stiffness makes up for the grid's own dispersion as well.
static void fit_string(const TwModel *model, const Aims *aims, Pitch pitch, Fit *fit)
{
    const double q1 = model->lowest, qn = aims->partial_q, restoring = pitch.restoring;
    if (qn > 0) {
        const double wanted = restoring_for(model, pitch.partial_sine2, fit->drag + fit->viscosity * qn);
        fit->stiffness = (wanted / qn - restoring / q1) / (qn - q1);
    } else {
        fit->stiffness = restoring / (q1 * q1) * model->inharmonicity / (1 + model->inharmonicity);
    }
    fit->stiffness = fmin(fmax(fit->stiffness, 0), restoring / (q1 * q1));
    fit->tension = fmax(0, restoring / q1 - fit->stiffness * q1);
}

static void fit_pitch(const TwModel *model, const Aims *aims, Pitch pitch, Fit *fit)
{
    switch (model->is_bar ? TW_SOLID_PLATE : model->solid) {
    case TW_SOLID_STRING:
        fit_string(model, aims, pitch, fit);
        break;
    case TW_SOLID_MEMBRANE:
        fit->tension = pitch.restoring / model->lowest;
        break;
    case TW_SOLID_PLATE:
    case TW_SOLID_SHEET:
        fit->stiffness = pitch.restoring / pow(model->lowest, 2);
        break;
    }
}

// Loss rises in proportion to q at the most, and never falls. Within that it meets the high decay too.
static void fit_loss(const TwModel *model, const Aims *aims, Fit *fit)
{
    const double loss = aims->loss, restoring = aims->high_restoring, low = aims->lowest_viscous;
    const double q =
        2 * restoring / (fit->tension + sqrt(pow(fit->tension, 2) + 4 * fit->stiffness * restoring));
    const double slope = q > model->lowest ? (aims->high_loss - loss) / (tw_grid_viscous(model, q) - low) : 0;
    const double rise = fmin(fmax(slope, 0), (model->is_bar ? 1 - LEAST_BAR_DRAG : 1) * loss / low);
    *(model->is_bar ? &fit->creep : &fit->viscosity) = rise;
    fit->drag = fmax(0, loss - rise * low);
}

// A damper takes hold slowly at first, so that half the pedal's travel gives a decay well between the two.
static double damper_loss(const TwModel *model, double loss, double damping)
{
    const double whole = fmax(0, loss_for(model, model->release_s) - loss);
    return whole * (pow(100, damping) - 1) / 99;
}

static double bent_hz(const TwModel *model, double cents)
{
    return model->pitch_hz * exp2(cents / 1200);
}

static Fit fit_undamped(const TwModel *model, const Aims *aims, double hz)
{
    const Pitch pitch = {restoring_for(model, squared_sine(model, hz), aims->loss),
                         aims->partial_q > 0 ? squared_sine(model, hz * aims->partial) : 0};
    Fit fit = {.drag = aims->loss};
    fit_pitch(model, aims, pitch, &fit);
    fit_loss(model, aims, &fit);
    fit_pitch(model, aims, pitch, &fit);
    return fit;
}

// The weights follow r alone. Making up for the flattening of a bass note's lowest mode would sharpen all
// of its partials as the damper fell.
static Fit damped(const Aims *aims, Fit fit, double damper)
{
    const double kept = sqrt(fmax(0, 1 - damper / (1 - aims->loss)));
    return (Fit){fit.tension * kept, fit.stiffness * kept, fit.viscosity, fit.drag + damper, fit.creep};
}

static double loss_at(Fit fit, double q)
{
    return fit.drag + (fit.viscosity + fit.creep * q) * q;
}

// The air that a head carries is already spoken for, by the room's own bound.
static double strain(const TwModel *model, Fit fit)
{
    const double q = tw_grid_highest(model);
    return (restoring_at(fit, q) + 2 * loss_at(fit, q)) / (1 - model->air_share);
}

// Knobs are tried at a few places when the grid is chosen. This holds at all of those between.
static Fit held_stable(const TwModel *model, Fit fit)
{
    const double scale = fmin(1, NEVER_ABOVE / strain(model, fit));
    return (Fit){fit.tension * scale, fit.stiffness * scale, fit.viscosity * scale, fit.drag * scale,
                 fit.creep * scale};
}

// Von Karman's stretching, on the blocks of kernels/schemes/sheet.h. It stays as it is through bends, which
// could otherwise pump it.
static double cascade_of(const TwModel *model)
{
    return model->sheet.stretching * tw_model_aspect(model) /
           pow(model->rate * tw_model_spacing(model, 0), 4);
}

TwWeights tw_tune(const TwModel *model, double cents, double damping)
{
    const Aims aims = aims_of(model);
    Fit fit = fit_undamped(model, &aims, bent_hz(model, cents));
    if (damping != 0)
        fit = damped(&aims, fit, damper_loss(model, aims.loss, damping));
    if (model->dials->knobs)
        fit = held_stable(model, fit);
    return (TwWeights){.tension = (float)fit.tension,
                       .stiffness = (float)fit.stiffness,
                       .viscosity = (float)fit.viscosity,
                       .drag = (float)fit.drag,
                       .aspect = (float)tw_model_aspect(model),
                       .per_newton = (float)(1 / (model->rate * tw_model_cell_mass(model))),
                       .creep = model->is_bar && fit.stiffness > 0 ? (float)(fit.creep / fit.stiffness) : 0,
                       .cascade = (float)cascade_of(model)};
}

static bool stable_at(const TwModel *model, const Aims *aims, double damper, double hz)
{
    if (!(hz < 0.45 * model->rate / model->factor))
        return false;
    const Fit fit = fit_undamped(model, aims, hz);
    return strain(model, fit) < STABLE_BELOW &&
           (!isfinite(model->release_s) || strain(model, damped(aims, fit, damper)) < STABLE_BELOW);
}

bool tw_tuning_stable(const TwModel *model)
{
    double flattest = INFINITY, sharpest = -INFINITY;
    for (int i = 0; i < model->n_course; i++) {
        flattest = fmin(flattest, model->detune_cents[i] - model->bend_cents);
        sharpest = fmax(sharpest, model->detune_cents[i] + model->bend_cents + model->glide_cents);
    }
    const Aims aims = aims_of(model);
    const double damper = damper_loss(model, aims.loss, 1);
    // A string's fitted stiffness need not peak at either end of the bend.
    const int steps = (int)ceil((sharpest - flattest) / 100);
    for (int i = steps; i >= 0; i--) {
        const double cents = steps > 0 ? flattest + (sharpest - flattest) * i / steps : sharpest;
        if (!stable_at(model, &aims, damper, bent_hz(model, cents)))
            return false;
    }
    return true;
}

// The air around a head keeps part of a mode's energy away from the head's loss.
double tw_tuning_fall_db(const TwModel *model, double damping)
{
    const double air_kg_m2 =
        model->air_share > 0 ? MOST_AIR_KG_M3 * fmax(model->size_m[0], model->size_m[1]) : 0;
    const double loss = loss_for(model, model->decay_s);
    return -10 / M_LN10 * model->factor * log1p(-(loss + damper_loss(model, loss, damping))) /
           (1 + air_kg_m2 / model->density);
}

double tw_tuning_restoring(TwWeights weights, double q)
{
    return restoring_at(fit_of(weights), q);
}

double tw_tuning_spare_loss(const TwModel *model, TwWeights weights)
{
    return fmax(0, NEVER_ABOVE - strain(model, fit_of(weights))) * (1 - model->air_share) /
           (2 * tw_grid_viscous(model, tw_grid_highest(model)));
}

double tw_tuning_loss(const TwModel *model, TwWeights weights, double q)
{
    return loss_at(fit_of(weights), model->is_bar ? q : tw_grid_viscous(model, q));
}

double tw_tuning_hz(const TwModel *model, TwWeights weights, double q)
{
    const double r = sqrt(1 - fmin(tw_tuning_loss(model, weights, q), 0.999));
    const double sine2 = (restoring_at(fit_of(weights), q) - pow(1 - r, 2)) / (4 * r);
    return model->rate / M_PI * asin(sqrt(fmin(fmax(sine2, 0), 1)));
}

double tw_tuning_bare_hz(const TwModel *model, TwWeights weights, double q)
{
    return tw_tuning_hz(model, weights, q) / sqrt(1 - model->air_share);
}

// With y = q m, a mode's energy is (1 - G / 2) v^2 + y v + y^2 / W, and at least y^2 (1 / W - 1 / (4 - 2 G)).
// A rise in W only lowers it. The old weights were stable on their own cells, though another key's may have
// another aspect, and so a q that is beyond them.
double tw_tuning_energy_gain(TwWeights before, double q, double fall)
{
    const Fit old = fit_of(before);
    const double room = fmax(1 - restoring_at(old, q) / (4 - 2 * loss_at(old, q)), 1 - NEVER_ABOVE / 4);
    return fall > 1 ? 1 + (fall - 1) / room : 1;
}

// Drag acts on the added mass too, which leaves it that much less to hold the spring with.
double tw_tuning_spring_load(const TwModel *model)
{
    const double drag = loss_for(model, fmin(model->decay_s, model->release_s));
    return 2 / ((STABLE_BELOW - 2 * drag) * pow(model->rate, 2) * tw_model_cell_mass(model));
}
