#include "engine/physics/impedance.h"

#include "engine/physics/modes.h"

#include <math.h>

double tw_impedance(const TwModel *model, double hz)
{
    const double lowest = 2 * M_PI * model->pitch_hz;
    if (model->solid == TW_SOLID_STRING)
        return 4 * tw_model_mass(model) * model->pitch_hz;
    if (model->solid == TW_SOLID_PLATE)
        return 8 * model->density * lowest / tw_exact_lowest(model);
    return 4 * model->density * lowest * lowest / (tw_exact_lowest(model) * 2 * M_PI * hz);
}

// A mass m lowers the motion by 1 dB where 2 pi f m is half of the impedance. The frequencies are fitted to
// renders of a struck string at C4 that pulls on each kind of body.
double tw_slight_load_kg(const TwModel *model)
{
    static const double fitted_hz[] = {
        [TW_SOLID_STRING] = 300, [TW_SOLID_MEMBRANE] = 400, [TW_SOLID_PLATE] = 1500};
    const double hz = fitted_hz[model->solid];
    return fmin(tw_impedance(model, hz) / (4 * M_PI * hz), tw_model_mass(model) / 4);
}
