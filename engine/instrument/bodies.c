// A model and a stable grid for each body at each key that reaches it.
#include "base/error.h"
#include "engine/instrument/instrument.h"
#include "engine/instrument/pitched.h"
#include "engine/physics/drawn.h"
#include "engine/physics/modes.h"
#include "engine/physics/sheet_modes.h"
#include "engine/physics/spacing.h"
#include "engine/physics/turned.h"
#include "engine/physics/undercut.h"
#include "engine/system/machine.h"
#include "kernels/attributes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FINEST_MEMBRANE_M 0.00125  // Any finer, and a footprint would not fit its port.
#define KNOB_ROOM_CENTS 200.0

enum {
    MAX_CELLS = 1 << 30,   // In one field.
    MANY_CELLS = 1 << 22,  // With fewer, the machine is not asked for its memory.
    MAX_CELLS_ACROSS = 65536,
    FEWEST_SHARED_CELLS = 12,  // Across one grid that serves many pitches.
};

int tw_middle_key(const bool keys[TW_KEYS])
{
    for (int distance = 0; distance < TW_KEYS; distance++) {
        if (distance <= 60 && keys[60 - distance])
            return 60 - distance;
        if (60 + distance < TW_KEYS && keys[60 + distance])
            return 60 + distance;
    }
    return -1;
}

// The lowest keys would otherwise ask for vast grids, to carry partials that they hardly have.
static int most_cells(const TwBodySpec *spec, const TwModel *model)
{
    if (model->is_bar)  // A few more than a fine grid's bound allows.
        return (int)fmin(TW_MAX_BAR_CELLS,
                         3 + sqrt(model->bar.exact * model->rate / (4 * M_PI * model->pitch_hz)));
    if (model->solid == TW_SOLID_STRING)
        return TW_WARP_POINTS - 2;
    double most = tw_curve_varies(&spec->pitch) ? TW_BLOCK_POINTS - 2 : MAX_CELLS_ACROSS;
    if (model->solid == TW_SOLID_MEMBRANE)
        most = fmin(most, fmax(31, fmax(model->size_m[0], model->size_m[1]) / FINEST_MEMBRANE_M));
    return (int)most;
}

static void given_cells(const TwBodySpec *spec, int cells[2])
{
    cells[0] = (int)tw_curve_at(&spec->cells.axis[0], 60);
    cells[1] =
        tw_has_one_axis(spec->type) ? 1 : (int)tw_curve_at(&spec->cells.axis[spec->cells.n_axes - 1], 60);
}

// A mode at the very limit of stability would swell greatly as a knob lowered it, so some room is left.
static bool choose_grid(const TwBodySpec *spec, TwModel *model)
{
    const double bend_cents = model->bend_cents;
    model->bend_cents = fmax(bend_cents, tw_model_retunes(model) ? KNOB_ROOM_CENTS : 0);
    const int most = most_cells(spec, model);
    const bool found = tw_spacing_choose(model, spec->max_cells > 0 ? tw_min(most, spec->max_cells) : most);
    model->bend_cents = bend_cents;
    return found;
}

static bool find_grid(const TwBodySpec *spec, TwModel *model)
{
    if (spec->cells.n_axes == 0)
        return choose_grid(spec, model);
    int cells[2];
    given_cells(spec, cells);
    return tw_spacing_try(model, cells);
}

static int across(const TwModel *model)
{
    return tw_max(model->cells[0], model->cells[1]);
}

// One copy keeps ringing from key to key, so it needs one grid: that of its highest key, unless that would
// leave the others with hardly any partials.
static void share_one_grid(TwBody *body, const bool wanted[TW_KEYS])
{
    int finest = 0;
    for (int key = 0; key < TW_KEYS; key++)
        finest = tw_max(finest, body->plays[key] ? across(&body->models[key]) : 0);
    int cells[2] = {0, 0};
    for (int key = 0; key < TW_KEYS; key++) {
        const TwModel *model = &body->models[key];
        if (body->plays[key] && across(model) >= tw_min(FEWEST_SHARED_CELLS, finest / 2) &&
            (cells[0] == 0 || across(model) < tw_max(cells[0], cells[1])))
            memcpy(cells, model->cells, sizeof cells);
    }
    for (int key = 0; key < TW_KEYS && finest > 0; key++)
        body->plays[key] = wanted[key] && tw_spacing_try(&body->models[key], cells);
}

static TwStatus refuse_grid(const TwBodySpec *spec, TwModel model, TwError *error)
{
    if (model.sheet.flaw)
        return TW_REFUSE(error, spec->mark, "%s", model.sheet.flaw);
    if ((model.is_sheet || model.drawing) && spec->cells.n_axes > 0 && isnan(model.lowest))
        return TW_REFUSE(error, spec->cells.mark, "these are too few for the shape of the %s",
                         tw_body_type_name(spec->type));
    if (model.drawing && isnan(tw_exact_lowest(&model)))
        return TW_REFUSE(error, spec->file.mark,
                         "the dark part of \"%s\" is too thin for a grid; fill the outline in, or draw it "
                         "with broader strokes",
                         spec->file.name);
    if (model.drawing && spec->cells.n_axes == 0 && isnan(model.lowest))
        return TW_REFUSE(error, spec->file.mark,
                         "\"%s\" is finer than any grid that is stable at %d Hz for a lowest mode of %.5g "
                         "Hz; lower the pitch, raise the rate or draw it broader",
                         spec->file.name, model.rate, model.pitch_hz);
    if (spec->cells.n_axes == 0 ||
        !tw_spacing_choose(&model, model.is_bar ? TW_MAX_BAR_CELLS : MAX_CELLS_ACROSS))
        return TW_REFUSE(error, tw_curve_given(&spec->pitch) ? spec->pitch.mark : spec->mark,
                         "no grid is stable at %d Hz for a lowest mode of %.5g Hz with this decay; lower the "
                         "pitch, lengthen the decay or raise the rate",
                         model.rate, model.pitch_hz);
    if (model.is_bar && model.cells[0] < TW_LEAST_NAMED_BAR_CELLS)
        return TW_REFUSE(error, spec->cells.mark, "this grid is unstable at %d Hz; leave `cells` out",
                         model.rate);
    char largest[32];
    (void)snprintf(
        largest, sizeof largest,
        tw_model_axes(&model) > 1 && !(model.circle && model.cells[0] == model.cells[1]) ? "[%d, %d]" : "%d",
        model.cells[0], model.cells[1]);
    return TW_REFUSE(error, spec->cells.mark, "this grid is unstable at %d Hz; the largest that works is %s",
                     model.rate, largest);
}

static void tune_keys(TwBody *body, const TwBodySpec *spec, const bool wanted[TW_KEYS], int rate,
                      double bend_cents)
{
    for (int key = 0; key < TW_KEYS; key++) {
        if (!wanted[key])
            continue;
        body->models[key] =
            tw_model(spec, &body->dials, body->solved, body->drawn, key, rate, body->factors[key]);
        body->models[key].bend_cents = bend_cents;
        body->models[key].n_bridges = body->n_bridges;
        body->plays[key] = find_grid(spec, &body->models[key]);
    }
    if (!spec->per_note && spec->cells.n_axes == 0)
        share_one_grid(body, wanted);
}

// A grid that the preset fixes keeps its cells, and goes without bends if it has no room for them.
static void tune_once(TwBody *body, const TwBodySpec *spec, int rate, double bend_cents)
{
    TwModel model = tw_model(spec, &body->dials, body->solved, body->drawn, 60, rate, body->pace);
    model.n_bridges = body->n_bridges;
    model.bend_cents = bend_cents;
    bool plays = find_grid(spec, &model);
    if (!plays && spec->cells.n_axes > 0) {
        model.bend_cents = 0;
        plays = tw_model_stable(&model);
    }
    for (int key = 0; key < TW_KEYS; key++) {
        body->models[key] = model;
        body->plays[key] = plays;
    }
}

// The lowest key that would play if it were not for the body's knobs; -1 if there is none.
static int key_lost_to_knobs(const TwBody *body, const TwBodySpec *spec, const bool wanted[TW_KEYS])
{
    static const TwDials no_dials;
    for (int key = 0; key < TW_KEYS && body->dials.knobs; key++) {
        TwModel model = body->models[key];
        model.dials = &no_dials;
        if (wanted[key] && !body->plays[key] && find_grid(spec, &model))
            return key;
    }
    return -1;
}

// As with bends, a grid that is chosen gives up the keys that it cannot carry, unless that is all of them.
static TwStatus check_knobs(const TwInstrument *instrument, const TwPreset *preset, int index,
                            const bool wanted[TW_KEYS], TwError *error)
{
    const TwBody *body = &instrument->bodies[index];
    const TwBodySpec *spec = &preset->bodies[index];
    const bool fixed = spec->cells.n_axes > 0, keyed = tw_among(instrument->keyed, index);
    const int key = fixed || body->home_key < 0 ? key_lost_to_knobs(body, spec, wanted) : -1;
    if (key < 0)
        return TW_OK;
    char name[8];
    return TW_REFUSE(error, tw_target_mark(preset, TW_OWNER_BODY, index, TW_N_VALUES),
                     "the controls of \"%s\" would make it unstable at %d Hz%s%s; narrow their ends%s",
                     spec->name, instrument->rate, keyed ? " from " : "", keyed ? tw_key_name(key, name) : "",
                     fixed ? ", or give it fewer `cells`" : ", or raise the rate");
}

// A kit's cymbals have one outline, which need be surveyed only once.
static TwStatus prepare_sheet(TwBody *bodies, const TwPreset *preset, int index, TwError *error)
{
    const TwBodySpec *spec = &preset->bodies[index];
    const struct TwSolved *like = NULL;
    for (int b = 0; b < index && !spec->drawing; b++) {
        const TwBodySpec *other = &preset->bodies[b];
        if (bodies[b].solved && !other->drawing && other->shape == spec->shape && other->edges == spec->edges)
            like = bodies[b].solved;
    }
    bodies[index].solved = tw_solved_new(like);
    return bodies[index].solved ? tw_check_sheet(spec, error) : TW_OUT_OF_MEMORY(error);
}

static double count_cells(const TwModel *model)
{
    return (double)model->cells[0] * model->cells[1];
}

// All but a plain rectangle have tables for each cell, which are built before an engine weighs its fields.
static TwStatus check_size(const TwBodySpec *spec, const TwBody *body, TwError *error)
{
    const TwModel *model = &body->models[body->home_key];
    for (int key = 0; key < TW_KEYS; key++)
        if (body->plays[key] && count_cells(&body->models[key]) > count_cells(model))
            model = &body->models[key];
    const double n_cells = count_cells(model);
    if (n_cells > MAX_CELLS)
        return TW_REFUSE(
            error, spec->mark,
            "%d x %d cells are more than the %d that a body may have; make it smaller, or set `cells`",
            model->cells[0], model->cells[1], MAX_CELLS);
    const int n_tables = model->is_sheet ? (model->free ? 3 : 1) : model->drawing ? 2 : model->circle;
    const double n_bytes = n_cells * n_tables * sizeof(float);
    if (n_cells > MANY_CELLS && n_bytes > tw_machine_bytes(1))
        return TW_REFUSE(error, spec->mark,
                         "%d x %d cells take over %.0f MB to build, and this machine has %.0f MB; make it "
                         "smaller, or set `max_cells`",
                         model->cells[0], model->cells[1], n_bytes / 1e6, tw_machine_bytes(1) / 1e6);
    return TW_OK;
}

static TwStatus tune_body(TwInstrument *instrument, const TwPreset *preset, int index, TwError *error)
{
    const TwBodySpec *spec = &preset->bodies[index];
    TwBody *body = &instrument->bodies[index];
    if (spec->drawing && !(body->drawn = tw_drawn_new(spec->drawing)))
        return TW_OUT_OF_MEMORY(error);
    bool wanted[TW_KEYS], bends = tw_curve_varies(&spec->pitch);
    for (int key = 0; key < TW_KEYS; key++) {
        wanted[key] = tw_among(instrument->reached[key], index);
        bends |= tw_curve_given(&spec->pitch) && tw_among(instrument->struck[key], index);
    }
    if (tw_middle_key(wanted) < 0)
        wanted[60] = true;
    TwPitched pitched;
    TwStatus status = tw_pitch_body(instrument, preset, index, wanted, &pitched, error);
    if (status != TW_OK)
        return status;
    spec = &pitched.spec;

    const double bend_cents = bends ? 100 * preset->bend_range : 0;
    if (tw_among(instrument->keyed, index))
        tune_keys(body, spec, wanted, instrument->rate, bend_cents);
    else
        tune_once(body, spec, instrument->rate, bend_cents);
    body->home_key = tw_middle_key(body->plays);
    status = check_knobs(instrument, preset, index, wanted, error);
    if (status != TW_OK)
        return status;
    if (body->home_key < 0)
        return refuse_grid(spec, body->models[tw_middle_key(wanted)], error);
    if (check_size(spec, body, error) != TW_OK)
        return TW_BAD_PRESET;

    for (int key = 0; key < TW_KEYS; key++) {
        TwModel *model = &body->models[key];
        instrument->too_high[key] |= tw_among(instrument->reached[key], index) && !body->plays[key];
        if (!body->plays[key])
            *model = body->models[body->home_key];
        instrument->gliding |= model->glide_cents > 0 ? tw_only(index) : 0;
        if (model->circle &&
            (model->is_sheet ? model->size_m[0] != model->size_m[1] : model->cells[0] != model->cells[1]))
            return TW_REFUSE(error, spec->mark, "a circle takes one number for `size` and one for `cells`");
    }
    if (bends) {
        instrument->bending |= tw_only(index);
        instrument->bend_cents = fmin(instrument->bend_cents, body->models[body->home_key].bend_cents);
    }
    return TW_OK;
}

// It is the same for every key, and gets its grid once the places in it are known.
static void take_every_key(TwBody *room)
{
    for (int key = 0; key < TW_KEYS; key++)
        room->plays[key] = true;
    room->home_key = tw_middle_key(room->plays);
}

TwStatus tw_tune_bodies(TwInstrument *instrument, const TwPreset *preset, TwError *error)
{
    instrument->bend_cents = 100 * preset->bend_range;
    TwStatus status = TW_OK;
    for (int b = 0; b < preset->n_bodies && status == TW_OK; b++) {
        if (tw_is_sheet(&preset->bodies[b]))
            status = prepare_sheet(instrument->bodies, preset, b, error);
        if (preset->bodies[b].type == TW_BODY_BAR)
            status = tw_check_bar(&preset->bodies[b], error);
        if (preset->bodies[b].type == TW_BODY_ROOM)
            take_every_key(&instrument->bodies[b]);
        else if (status == TW_OK)
            status = tune_body(instrument, preset, b, error);
    }
    bool sounds[TW_KEYS];
    for (int key = 0; key < TW_KEYS; key++)
        sounds[key] = instrument->reached[key] && !instrument->too_high[key];
    instrument->default_key = tw_middle_key(sounds);
    return status;
}
