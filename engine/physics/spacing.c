#include "engine/physics/spacing.h"

#include "engine/physics/modes.h"
#include "engine/physics/turned.h"
#include "kernels/attributes.h"

#include <math.h>

bool tw_spacing_try(TwModel *model, const int cells[2])
{
    model->cells[0] = cells[0];
    model->cells[1] = cells[1];
    tw_grid_find_lowest(model);
    return model->lowest > 0 && tw_model_stable(model);
}

static void divide(TwModel *model, int along_longer)
{
    const double longer_m = tw_model_axes(model) > 1
                                ? fmax(tw_model_extent(model, 0), tw_model_extent(model, 1))
                                : model->size_m[0];
    const int ends = model->free ? -1 : 1;  // Intervals less cells.
    model->cells[1] = 1;
    for (int axis = 0; axis < tw_model_axes(model); axis++)
        model->cells[axis] =
            (int)fmax(1 + model->free + (model->is_bar && model->free),
                      floor((along_longer + ends) * tw_model_extent(model, axis) / longer_m + 1e-9) - ends);
}

// The finest division below `bad` that is stable if the lowest mode is at `guess`, in 1 / m^2, on every grid
// where it is costly to find. A bar's own is used, so `failed` may mark the divisions that it rules out.
static int bisect(TwModel *model, double guess, int bad, bool *failed)
{
    int good = 1;
    while (bad - good > 1) {
        const int middle = (good + bad) / 2;
        divide(model, middle);
        if (model->circle || model->drawing || model->clamped || model->is_sheet)
            model->lowest = guess * pow(tw_model_spacing(model, 0), 2);
        else
            tw_grid_find_lowest(model);
        *(tw_model_stable(model) ? &good : &bad) = middle;
        if (failed)
            failed[middle] = bad == middle;
    }
    return good;
}

bool tw_spacing_choose(TwModel *model, int max_cells)
{
    // Bisect with the continuous lowest mode where the grid's is costly. It is the higher of the two, so the
    // answer can only be too fine.
    const double exact_lowest = tw_exact_lowest(model);
    if (isnan(exact_lowest))
        return false;
    model->shelter = 0;
    // A cut that is solved afresh for each grid can leave a finer one stable.
    const int spare = model->is_bar && model->bar.n_overtones > 0 ? 5 : 0;
    bool failed[TW_MAX_BAR_CELLS + 1] = {0};
    const int first = bisect(model, exact_lowest, max_cells + 1, spare > 0 ? failed : NULL) + spare;
    for (int good = tw_min(first, max_cells); good >= 1; good--) {
        if (spare > 0 && failed[good])
            continue;
        divide(model, good);
        if (tw_spacing_try(model, model->cells))
            return true;
        // A drawn sheet's may be far lower, once its grid resolves a slit.
        if (model->is_sheet && model->lowest > 0 && good > 1)
            good = 1 + bisect(model, model->lowest / pow(tw_model_spacing(model, 0), 2), good, NULL);
    }
    return false;
}
