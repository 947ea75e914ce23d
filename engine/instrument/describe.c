// What an instrument tells its users about itself.
#include "engine/error.h"
#include "engine/instrument/instrument.h"
#include "engine/physics/modes.h"
#include "engine/physics/tuning.h"

int64_t tw_body_cells(const TwInstrument *instrument, int body, bool moving_only)
{
    const TwBank *bank = &instrument->banks[body];
    int64_t most = 0;
    for (const TwGrid *grid = instrument->grids + bank->first_grid;
         grid < instrument->grids + bank->first_grid + bank->n_grids; grid++) {
        const int64_t cells = moving_only ? grid->n_moving : (int64_t)grid->width * grid->height;
        most = cells > most ? cells : most;
    }
    return most * instrument->bodies[body].n_course;
}

TwInstrumentInfo tw_instrument_info(const TwInstrument *instrument)
{
    int64_t points = 0;
    for (int b = 0; b < instrument->n_bodies; b++)
        points += tw_body_cells(instrument, b, false) * instrument->bodies[b].n_copies;
    for (int g = 0; g < instrument->plan.n_grids; g++)
        points += (int64_t)instrument->grids[g].n_patterns * instrument->grids[g].width;
    return (TwInstrumentInfo){.rate = instrument->rate,
                              .n_bodies = instrument->n_bodies,
                              .n_outputs = instrument->plan.n_outputs,
                              .n_inputs = instrument->plan.n_inputs,
                              .voices = instrument->voices,
                              .default_key = instrument->default_key,
                              .caution = instrument->caution.message,
                              .memory_bytes = (uint64_t)points * 2 * sizeof(float) +
                                              (uint64_t)instrument->n_bodies * sizeof(TwBody)};
}

TwControlInfo tw_instrument_control(const TwInstrument *instrument, int index)
{
    if (index < 0 || index >= instrument->n_controls)
        return (TwControlInfo){NULL, -1};
    return (TwControlInfo){instrument->controls[index].name, instrument->controls[index].cc};
}

static const char *placement_of(const TwModel *model)
{
    if (model->solid == TW_SOLID_STRING)
        return model->cells[0] + 2 <= TW_WARP_POINTS ? "warp" : "tiles";
    return model->cells[0] + 2 <= TW_BLOCK_POINTS && model->cells[1] + 2 <= TW_BLOCK_POINTS ? "block"
                                                                                            : "tiles";
}

TwStatus tw_instrument_body(const TwInstrument *instrument, int index, TwBodyInfo *info, TwError *error)
{
    if (index < 0 || index >= instrument->n_bodies)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "there is no body %d; the instrument has %d", index,
                       instrument->n_bodies);
    const TwBody *body = &instrument->bodies[index];
    const TwModel *model =
        &body->models[instrument->default_key >= 0 ? instrument->default_key : body->home_key];
    *info = (TwBodyInfo){.name = body->name,
                         .type = tw_body_type_name(body->type),
                         .placement = placement_of(model),
                         .stage = body->stage,
                         .copies = body->n_course *
                                   (tw_among(instrument->per_note, index) ? instrument->voices : 1),
                         .n_axes = tw_model_axes(model),
                         .valid_hz = tw_tuning_valid_hz(model)};
    for (int axis = 0; axis < info->n_axes; axis++) {
        info->cells[axis] = model->cells[axis];
        info->size_m[axis] = model->size_m[axis];
    }
    double q[TW_MAX_MODES];
    const TwWeights weights = tw_tune(model, tw_model_mean_cents(model), 0);
    info->n_modes = tw_grid_modes(model, q);
    for (int i = 0; i < info->n_modes; i++)
        info->modes_hz[i] = tw_tuning_hz(model, weights, q[i]);
    return TW_OK;
}
