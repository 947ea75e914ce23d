// Making an instrument: its parts' strengths at each key, and the numbering of its fields and signals.
#include "engine/instrument/instrument.h"

#include "base/error.h"
#include "engine/instrument/grid.h"
#include "engine/instrument/heads.h"
#include "engine/instrument/joints.h"
#include "engine/instrument/rooms.h"
#include "engine/physics/drawn.h"
#include "engine/physics/footprint.h"
#include "engine/physics/scratch.h"
#include "kernels/attributes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SIGNALS = 1 << 22
};

static int slots_for(int voices)
{
    return voices + tw_max(16, tw_min(voices, 64));
}

static TwStatus number_fields(TwInstrument *instrument, const TwPreset *preset, TwError *error)
{
    instrument->voices = instrument->per_note ? preset->voices : 0;
    instrument->n_slots = instrument->per_note ? slots_for(preset->voices) : 0;
    for (int b = 0; b < preset->n_bodies; b++) {
        TwBody *body = &instrument->bodies[b];
        body->name = strdup(preset->bodies[b].name);
        if (!body->name)
            return TW_OUT_OF_MEMORY(error);
        body->type = preset->bodies[b].type;
        body->n_course = preset->bodies[b].n_course;
        body->n_copies = preset->bodies[b].per_note ? instrument->n_slots : 1;
        instrument->banks[b].first_field = instrument->plan.n_fields;
        instrument->banks[b].n_fields = body->n_copies * body->n_course;
        instrument->plan.n_fields += instrument->banks[b].n_fields;
    }
    return TW_OK;
}

static TwStatus weigh_exciters(TwInstrument *instrument, const TwPreset *preset, TwError *error)
{
    for (int i = 0; i < preset->n_exciters; i++) {
        const TwExciterSpec *spec = &preset->exciters[i];
        TwExciter *exciter = &instrument->exciters[i];
        exciter->type = spec->type;
        instrument->hears_pressure |= spec->type == TW_EXCITER_BOW;
        exciter->input = spec->type == TW_EXCITER_INPUT ? instrument->plan.n_inputs++ : TW_NONE;
        if (instrument->plan.n_inputs > TW_MAX_CHANNELS)
            return TW_REFUSE(error, spec->mark, "there may be at most %d inputs", TW_MAX_CHANNELS);
        memcpy(exciter->keys, spec->keys, sizeof exciter->keys);
        const TwBody *body = &instrument->bodies[spec->body];
        for (int key = 0; key < TW_KEYS; key++)
            exciter->actions[key] = tw_action(spec, &body->models[key], key, tw_full_scale_drive(body));
    }
    return TW_OK;
}

static double feed_scale(const TwInstrument *instrument, const TwLinkSpec *spec, int key)
{
    const TwBody *from = &instrument->bodies[spec->from];
    if (from->room || instrument->bodies[spec->to].room)
        return tw_room_feed_scale(instrument, spec, key);
    return tw_link_takes_force(spec, from, key) ? tw_end_force(&from->models[key]) : 1;
}

static void weigh_link(const TwInstrument *instrument, const TwLinkSpec *spec, TwLink *link)
{
    if (spec->type == TW_LINK_AIR)
        return;
    if (spec->type != TW_LINK_FEED) {
        tw_weigh_joint(instrument, spec, link);
        return;
    }
    for (int key = 0; key < TW_KEYS; key++) {
        link->gain_db[key] = tw_curve_at(&spec->gain, key);
        link->strength[key] = (float)(pow(10, link->gain_db[key] / 20) * feed_scale(instrument, spec, key));
    }
}

static void weigh_pickups(TwInstrument *instrument, const TwPreset *preset)
{
    bool stereo = false;
    for (int i = 0; i < preset->n_pickups; i++)
        stereo |= tw_curve_given(&preset->pickups[i].pan);
    instrument->n_channels = stereo ? 2 : preset->n_pickups;
    instrument->gain_db = preset->gain_db;
    instrument->mix = preset->mix;
    const TwTurns at_rest = {0};
    instrument->dry_gain = tw_dry_gain(instrument, &at_rest);

    for (int i = 0; i < preset->n_pickups; i++) {
        const TwPickupSpec *spec = &preset->pickups[i];
        TwPickup *pickup = &instrument->pickups[i];
        pickup->n_channels = stereo ? 2 : 1;
        for (int key = 0; key < TW_KEYS; key++) {
            pickup->gain_db[key] = tw_curve_at(&spec->gain, key);
            pickup->pan[key] = tw_curve_given(&spec->pan) ? tw_curve_at(&spec->pan, key) : 0;
            tw_pickup_gains(instrument, pickup, key, &at_rest, pickup->gains[key]);
        }
    }
}

static TwStatus number_signals(TwInstrument *instrument, const TwPreset *preset, TwError *error)
{
    TwPlan *plan = &instrument->plan;
    int64_t n = 0;
    for (int i = 0; i < preset->n_links && n <= MAX_SIGNALS; i++) {
        TwLink *link = &instrument->links[i];
        link->first_joint = (int)n;
        n += link->type == TW_LINK_FEED
                 ? 0
                 : tw_link_joints(instrument, link) * instrument->bodies[link->from].pace;
    }
    plan->n_joints = (int)n;
    n += plan->n_inputs + plan->n_outputs;
    for (int b = 0; b < instrument->n_bodies && n <= MAX_SIGNALS; b++) {
        instrument->bodies[b].first_signal = (int)n;
        n += (int64_t)instrument->banks[b].n_fields * instrument->bodies[b].n_signals;
    }
    if (n > MAX_SIGNALS)
        return TW_REFUSE(
            error, preset->mark,
            "its voices have more than %d exciters, links and pickups between them; lower `voices`",
            MAX_SIGNALS);
    plan->n_signals = (int)n;
    return TW_OK;
}

static TwStatus build(TwInstrument *instrument, const TwPreset *preset, TwError *error)
{
    TwStatus (*const steps[])(TwInstrument *, const TwPreset *, TwError *) = {
        tw_check_air_links, tw_route,         tw_assign_keys,    tw_gather_controls, number_fields,
        tw_choose_factors,  tw_tune_bodies,   tw_check_bridges,  tw_attach,          tw_join_heads,
        weigh_exciters,     tw_check_rattles, tw_retune_bridged, tw_find_sympathy,   tw_lay_crossings};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        const TwStatus status = steps[i](instrument, preset, error);
        if (status != TW_OK)
            return status;
    }
    for (int i = 0; i < preset->n_links; i++)
        weigh_link(instrument, &preset->links[i], &instrument->links[i]);
    weigh_pickups(instrument, preset);
    tw_lay_buses(instrument);
    tw_find_caution(instrument, preset);
    const TwStatus level = tw_check_headroom(instrument, preset, error);
    return level == TW_OK ? number_signals(instrument, preset, error) : level;
}

TwStatus tw_instrument_new(const TwPreset *preset, int rate, TwInstrument **instrument, TwError *error)
{
    *instrument = NULL;
    if (rate < TW_MIN_RATE || rate > TW_MAX_RATE)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "the rate is %d Hz; it must be from %d to %d", rate,
                       TW_MIN_RATE, TW_MAX_RATE);
    TwInstrument *made = malloc(sizeof *made);
    if (!made)
        return TW_OUT_OF_MEMORY(error);
    const size_t n_bodies = (size_t)preset->n_bodies;
    *made = (TwInstrument){.rate = rate,
                           .bodies = calloc(n_bodies, sizeof(TwBody)),
                           .exciters = calloc((size_t)preset->n_exciters, sizeof(TwExciter)),
                           .links = calloc((size_t)preset->n_links + 1, sizeof(TwLink)),
                           .pickups = calloc((size_t)preset->n_pickups, sizeof(TwPickup)),
                           .n_bodies = preset->n_bodies,
                           .n_exciters = preset->n_exciters,
                           .n_links = preset->n_links,
                           .n_pickups = preset->n_pickups,
                           .grids = calloc(n_bodies * TW_KEYS, sizeof(TwGrid)),
                           .banks = calloc(n_bodies, sizeof(TwBank))};
    made->plan = (TwPlan){.grids = made->grids, .banks = made->banks, .n_banks = preset->n_bodies};
    const bool allocated =
        made->bodies && made->exciters && made->links && made->pickups && made->grids && made->banks;
    const unsigned n_failures = tw_scratch_failures();
    TwStatus status = allocated ? build(made, preset, error) : TW_NO_MEMORY;
    if (!allocated || tw_scratch_failures() != n_failures)
        status = TW_OUT_OF_MEMORY(error);
    if (status == TW_OK)
        *instrument = made;
    else
        tw_instrument_free(made);
    return status;
}

void tw_instrument_free(TwInstrument *instrument)
{
    if (!instrument)
        return;
    for (int g = 0; instrument->grids && g < instrument->plan.n_grids; g++)
        tw_grid_release(&instrument->grids[g]);
    for (int b = 0; instrument->bodies && b < instrument->n_bodies; b++) {
        free(instrument->bodies[b].name);
        free(instrument->bodies[b].solved);
        tw_drawn_free(instrument->bodies[b].drawn);
        tw_room_body_free(instrument->bodies[b].room);
    }
    for (int c = 0; c < instrument->n_controls; c++)
        free(instrument->controls[c].name);
    free(instrument->dials);
    free(instrument->bodies);
    free(instrument->exciters);
    free(instrument->links);
    free(instrument->pickups);
    free(instrument->grids);
    free(instrument->banks);
    free(instrument->filters);
    free(instrument);
}
