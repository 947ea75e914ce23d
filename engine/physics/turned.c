#include "engine/physics/turned.h"

#include "engine/physics/tuning.h"

#include <math.h>

// What tw_dial_amount() gives for each of a body's values. Those without a dial are not read.
typedef struct Amounts {
    double of[TW_N_VALUES];
} Amounts;

static double moved(const TwModel *model, const Amounts *amounts, TwValue which, double value)
{
    return tw_dial_apply(model->dials->of[which], amounts->of[which], value);
}

// Stiffness that comes from the wire itself stays as the tension changes. Without a `pitch`, it adds to the
// lowest mode's.
static TwModel model_moved(const TwModel *model, const Amounts *amounts)
{
    TwModel result = *model;
    const double faster = moved(model, amounts, TW_VALUE_WAVE_SPEED, model->wave_speed) / model->wave_speed;
    result.inharmonicity = moved(model, amounts, TW_VALUE_INHARMONICITY,
                                 model->inharmonicity / (model->own_stiffness ? faster * faster : 1));
    const double stiffer = model->pitched ? 1 : sqrt((1 + result.inharmonicity) / (1 + model->inharmonicity));
    const double hz = moved(model, amounts, TW_VALUE_PITCH, model->pitch_hz * faster * stiffer);
    const double cents = 1200 * log2(hz / model->pitch_hz);
    for (int i = 0; i < model->n_course; i++)
        result.detune_cents[i] = moved(model, amounts, TW_VALUE_DETUNE, model->detune_cents[i]) + cents;

    result.decay_s = moved(model, amounts, TW_VALUE_DECAY, model->decay_s);
    const bool follows = !model->dials->of[TW_VALUE_DECAY_HIGH] && model->decay_high_s == model->decay_s;
    result.decay_high_s =
        follows ? result.decay_s : moved(model, amounts, TW_VALUE_DECAY_HIGH, model->decay_high_s);
    result.release_s = moved(model, amounts, TW_VALUE_RELEASE, model->release_s);
    return result;
}

TwModel tw_model_turned(const TwModel *model, const TwTurns *turns)
{
    Amounts amounts = {0};
    for (TwValue value = TW_VALUE_PITCH; value < TW_N_VALUES; value++)
        if (model->dials->of[value])
            amounts.of[value] = tw_dial_amount(model->dials->of[value], turns);
    return model_moved(model, &amounts);
}

bool tw_model_retunes(const TwModel *model)
{
    const TwDial *const *of = model->dials->of;
    return of[TW_VALUE_PITCH] || of[TW_VALUE_DETUNE] || of[TW_VALUE_WAVE_SPEED] || of[TW_VALUE_INHARMONICITY];
}

TwModel tw_model_deadest(const TwModel *model)
{
    Amounts amounts = {0};
    for (TwValue value = TW_VALUE_PITCH; value < TW_N_VALUES; value++)
        if (model->dials->of[value])
            amounts.of[value] = tw_dial_amounts(model->dials->of[value]).low;
    return model_moved(model, &amounts);
}

// The loss of the highest mode, and a string's fitted stiffness, need not peak at either end of a knob.
static int count_trials(const TwDial *dial, TwValue value)
{
    if (!dial)
        return 1;
    return value == TW_VALUE_DECAY || value == TW_VALUE_INHARMONICITY ? 3 : 2;
}

static double trial_amount(const TwDial *dial, int trial, int n_trials)
{
    const TwRange range = tw_dial_amounts(dial);
    if (trial == 0 || trial == n_trials - 1)
        return trial == 0 ? range.high : range.low;
    return sqrt(range.low * range.high);
}

// `corner` counts through every combination of trials, with a digit for each value.
bool tw_model_stable(const TwModel *model)
{
    if (!tw_tuning_stable(model))
        return false;
    for (int corner = 0; model->dials->knobs; corner++) {
        Amounts amounts = {0};
        int digits = corner;
        for (TwValue value = TW_VALUE_PITCH; value < TW_N_VALUES; value++) {
            const TwDial *dial = model->dials->of[value];
            const int n_trials = count_trials(dial, value);
            amounts.of[value] = dial ? trial_amount(dial, digits % n_trials, n_trials) : 0;
            digits /= n_trials;
        }
        if (digits > 0)
            break;
        const TwModel trial = model_moved(model, &amounts);
        if (!tw_tuning_stable(&trial))
            return false;
    }
    return true;
}
