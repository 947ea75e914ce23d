#include "engine/play/record.h"

#include "engine/instrument/joints.h"
#include "engine/play/sends.h"
#include "kernels/attributes.h"
#include "kernels/room.h"

static int frame_of(const TwVoiceStretch *stretch, int64_t time)
{
    return (int)(time - stretch->until) + stretch->end;
}

// The same in a body's steps, as kernels/crossing.h counts them.
static int step_of(const TwVoiceStretch *stretch, int body, int frame)
{
    const TwBody *its = &stretch->instrument->bodies[body];
    return stretch->begin * its->pace + (frame - stretch->begin) * its->factors[stretch->voice->key];
}

static TwSend send_in_steps(const TwVoiceStretch *stretch, int body, TwSend send)
{
    send.begin = step_of(stretch, body, send.begin);
    send.end = step_of(stretch, body, send.end);
    send.gain.start = step_of(stretch, body, send.gain.start);
    send.gain.per_frame /= (float)stretch->instrument->bodies[body].factors[stretch->voice->key];
    return send;
}

static int course_of(const TwVoiceStretch *stretch, const TwPlace *place)
{
    return stretch->instrument->bodies[place->body].n_course;
}

static int field_at(const TwVoiceStretch *stretch, const TwPlace *place, int member)
{
    return tw_field_index(stretch->instrument, place->body, stretch->voice->slot, member);
}

static int port_of(const TwVoiceStretch *stretch, const TwPlace *place)
{
    return place->port[stretch->voice->key];
}

static TwShares shares_of(const TwVoiceStretch *stretch, const TwPlace *place)
{
    return tw_shares_of(stretch->knobs, place, stretch->voice->key);
}

static int signal_at(const TwVoiceStretch *stretch, const TwPlace *tap, int port, int member)
{
    return tw_first_signal(stretch->instrument, tap->body, field_at(stretch, tap, member)) + port;
}

static void drive(const TwVoiceStretch *stretch, const TwPlace *place, int port, int member, TwSend send)
{
    *tw_draft_send(stretch->draft, stretch->index, field_at(stretch, place, member), port) = send;
}

// With a send in frames.
static void drive_course(const TwVoiceStretch *stretch, const TwPlace *place, int port, TwSend send)
{
    const TwBank *bank = &stretch->instrument->banks[place->body];
    const int wire = port + (bank->oversampled ? stretch->instrument->grids[bank->first_grid].n_drives : 0);
    for (int member = 0; member < course_of(stretch, place); member++)
        drive(stretch, place, wire, member, send);
}

// To wherever the knobs have the place.
static void drive_place(const TwVoiceStretch *stretch, const TwPlace *place, int source, TwGlide glide,
                        TwSwing gain)
{
    const TwShares shares = shares_of(stretch, place);
    for (int i = 0; i < shares.n; i++)
        drive_course(stretch, place, shares.ports[i],
                     tw_send_of(stretch, source, glide, tw_swing_times(gain, shares.weights[i])));
}

static int find_strikes(const TwVoiceStretch *stretch, int body, TwStrike strikes[TW_MAX_STRIKES])
{
    const TwVoice *voice = stretch->voice;
    int n = 0;
    for (int i = 0; i < voice->n_gestures && voice->busy_until > voice->since; i++) {
        const TwGesture *gesture = &voice->gestures[i];
        const TwExciter *exciter = &stretch->instrument->exciters[gesture->exciter];
        if (gesture->end > voice->since && tw_is_contact(exciter->type) && exciter->place.body == body)
            strikes[n++] = (TwStrike){gesture->port, i, gesture->start == voice->since, gesture->contact};
    }
    return n;
}

static inline TwSpan span_of(const TwVoiceStretch *stretch, int body)
{
    return (TwSpan){.next = TW_NONE,
                    .grid = stretch->instrument->bodies[body].grid[stretch->voice->key],
                    .begin = step_of(stretch, body, stretch->begin),
                    .end = step_of(stretch, body, stretch->end),
                    .factor = stretch->instrument->bodies[body].factors[stretch->voice->key],
                    .fresh = stretch->voice->fresh,
                    .retune = 1};
}

// Nothing about a room changes as it plays, and each span costs a GPU several barriers.
static uint64_t record_room(const TwVoiceStretch *stretch, int index)
{
    const TwSpan span = span_of(stretch, index);
    const TwGrid *grid = &stretch->instrument->grids[span.grid];
    tw_draft_join_span(stretch->draft, tw_field_index(stretch->instrument, index, 0, 0), span);
    return (uint64_t)(grid->n_moving *
                      tw_room_steps(&grid->room->signals, tw_draft_time(stretch->draft), &span));
}

// A filter rings on after its sends end, so such a drive always acts.
static void record_crossings(const TwVoiceStretch *stretch, int body, int field, const TwSpan *span)
{
    const TwGrid *grid = &stretch->instrument->grids[span->grid];
    const int first = tw_first_signal(stretch->instrument, body, field) + grid->n_drives + grid->n_taps;
    for (int i = 0; i < grid->n_drives; i++)
        if (!grid->ports[i].joins)
            *tw_draft_send(stretch->draft, stretch->index, field, i) =
                (TwSend){.source = first + i * stretch->instrument->bodies[body].pace,
                         .begin = span->begin,
                         .end = span->end,
                         .gain = {1, 1, 0, 0}};
}

static uint64_t record_solid(const TwVoiceStretch *stretch, int index)
{
    const TwVoice *voice = stretch->voice;
    const TwBody *body = &stretch->instrument->bodies[index];
    TwStrike strikes[TW_MAX_STRIKES];
    const int n_strikes = find_strikes(stretch, index, strikes);
    const int first_strike = tw_draft_strikes(stretch->draft, strikes, n_strikes);
    for (int member = 0; member < body->n_course; member++) {
        const int field = tw_field_index(stretch->instrument, index, voice->slot, member);
        TwSetting *setting = &stretch->settings[field];
        TwSpan *span = tw_draft_span(stretch->draft, field);
        *span = span_of(stretch, index);
        span->first_strike = first_strike;
        span->n_strikes = n_strikes;
        span->weights = voice->leading ? setting->lead : setting->rest;
        span->retune = setting->retune;
        setting->retune = 1;
        if (body->pace > 1)
            record_crossings(stretch, index, field, span);
    }
    return (uint64_t)(stretch->instrument->grids[body->grid[voice->key]].n_moving * body->n_course *
                      body->factors[voice->key] * (stretch->end - stretch->begin));
}

// A force that glides, for as long as it does.
static void record_force(const TwVoiceStretch *stretch, const TwGesture *gesture, TwGlide force)
{
    const int64_t end = force.start + force.frames;
    if (end <= stretch->voice->since || force.start >= stretch->until || force.frames == 0)
        return;
    TwSend send = tw_send_of(stretch, TW_NONE, force, (TwSwing){1, 1});
    send.begin = tw_max(send.begin, frame_of(stretch, force.start));
    send.end = tw_min(send.end, frame_of(stretch, end));
    drive_course(stretch, &stretch->instrument->exciters[gesture->exciter].place, gesture->port, send);
}

static void record_gestures(const TwVoiceStretch *stretch)
{
    const TwVoice *voice = stretch->voice;
    for (int i = 0; i < voice->n_gestures && voice->busy_until > voice->since; i++) {
        const TwGesture *gesture = &voice->gestures[i];
        if (gesture->end <= voice->since)
            continue;
        const TwPluck pluck = gesture->pluck;
        record_force(stretch, gesture, (TwGlide){0, pluck.force_n, gesture->start, pluck.rise_frames});
        record_force(stretch, gesture,
                     (TwGlide){pluck.force_n, 0, gesture->start + pluck.rise_frames, pluck.fall_frames});
    }
}

static void record_inputs(const TwVoiceStretch *stretch)
{
    const TwInstrument *instrument = stretch->instrument;
    const int key = stretch->voice->key;
    for (const TwExciter *exciter = instrument->exciters;
         exciter < instrument->exciters + instrument->n_exciters; exciter++) {
        const int body = exciter->place.body;
        const TwAction *action = &exciter->actions[key];
        if (exciter->type == TW_EXCITER_INPUT && tw_among(stretch->voice->bodies, body) &&
            (exciter->keys[key] || !tw_among(instrument->per_note, body)))
            drive_place(stretch, &exciter->place, exciter->input, tw_steady(1),
                        tw_swing_of(stretch->knobs, &exciter->dials, action->gain_db, action->force_n));
    }
}

static bool leaves_voice(const TwVoiceStretch *stretch, const TwPlace *place)
{
    return !tw_among(stretch->voice->bodies, place->body);
}

static bool after_volume(const TwVoiceStretch *stretch, const TwPlace *place)
{
    return tw_among(stretch->after_volume, place->body);
}

static void record_feed(const TwVoiceStretch *stretch, const TwLink *link)
{
    const TwVoice *voice = stretch->voice;
    const bool applies_volume =
        after_volume(stretch, &link->to_drive) && !after_volume(stretch, &link->from_tap);
    const TwGlide glide = applies_volume                           ? voice->level
                          : leaves_voice(stretch, &link->to_drive) ? voice->fade
                                                                   : tw_steady(1);
    const TwSwing gain =
        tw_swing_of(stretch->knobs, &link->dials, link->gain_db[voice->key], link->strength[voice->key]);
    const TwShares taps = shares_of(stretch, &link->from_tap);
    for (int member = 0; member < course_of(stretch, &link->from_tap); member++)
        for (int i = 0; i < taps.n; i++)
            drive_place(stretch, &link->to_drive, signal_at(stretch, &link->from_tap, taps.ports[i], member),
                        glide, tw_swing_times(gain, taps.weights[i]));
}

// A fading voice lets go of a shared body gradually. `side` is 0 at a link's `from`, and 1 at its `to`.
static TwEnd record_end(const TwVoiceStretch *stretch, const TwLink *link, int side, int member, int joint)
{
    const TwPlan *plan = &stretch->instrument->plan;
    const TwPlace *end = side ? &link->to_drive : &link->from_drive;
    const TwGlide glide = leaves_voice(stretch, end) ? stretch->voice->fade : tw_steady(1);
    const float sign = side ? 1 : -1;
    TwSend send = tw_send_of(stretch, plan->n_inputs + plan->n_outputs + joint, glide, (TwSwing){sign, sign});
    send.load = link->loads[side][stretch->voice->key];
    drive(stretch, end, port_of(stretch, end), member, send_in_steps(stretch, end->body, send));
    return (TwEnd){field_at(stretch, end, member), port_of(stretch, end)};
}

// Without a partner, its `to` is rigid or a loose mass.
static void record_joints(const TwVoiceStretch *stretch, const TwLink *link, bool partnered)
{
    static const TwJointKind kinds[] = {[TW_LINK_SPRING] = TW_JOINT_SPRING,
                                        [TW_LINK_BRIDGE] = TW_JOINT_BRIDGE,
                                        [TW_LINK_RATTLE] = TW_JOINT_RATTLE};
    const TwInstrument *instrument = stretch->instrument;
    const TwVoice *voice = stretch->voice;
    const int n_pairs = tw_link_pairs(instrument, link), n_from = instrument->bodies[link->from].n_course;
    for (int pair = 0; pair < n_pairs; pair++) {
        const int joint = link->first_joint +
                          (voice->slot * n_pairs + pair) * instrument->bodies[link->from].pace,
                  member = pair % n_from;
        const TwEnd from =
            link->type == TW_LINK_BRIDGE
                ? (TwEnd){tw_field_index(instrument, link->from, voice->slot, member), link->end}
                : record_end(stretch, link, 0, member, joint);
        const TwEnd to = partnered ? record_end(stretch, link, 1, pair / n_from, joint) : (TwEnd){TW_NONE, 0};
        tw_draft_coupling(stretch->draft, stretch->index, link->from,
                          (TwCoupling){.kind = kinds[link->type],
                                       .joint = joint,
                                       .begin = step_of(stretch, link->from, stretch->begin),
                                       .end = step_of(stretch, link->from, stretch->end),
                                       .fresh = voice->fresh,
                                       .from = from,
                                       .to = to,
                                       .stiffness = link->strength[voice->key],
                                       .gap = link->gap[voice->key],
                                       .loose_per_newton = link->loose_per_newton[voice->key]});
    }
}

// A link is the business of the note at either end or, between shared bodies, of its source. A bridge on a
// body that sleeps holds its string still.
static void record_links(const TwVoiceStretch *stretch)
{
    const TwInstrument *instrument = stretch->instrument;
    const TwBodies own = stretch->voice->bodies, awake = own | stretch->shared_awake;
    for (const TwLink *link = instrument->links; link < instrument->links + instrument->n_links; link++) {
        const bool partnered = tw_among(awake, link->to);
        if (!tw_among(awake, link->from) || !(partnered || link->type == TW_LINK_BRIDGE) ||
            !link->keys[stretch->voice->key] ||
            !(tw_among(own, link->from) || tw_among(own & instrument->per_note, link->to)))
            continue;
        if (link->type == TW_LINK_FEED)
            record_feed(stretch, link);
        else if (link->type != TW_LINK_AIR)
            record_joints(stretch, link, partnered && !link->alone);
    }
}

static void record_pickup(const TwVoiceStretch *stretch, const TwPickup *pickup)
{
    const TwVoice *voice = stretch->voice;
    const TwKnobs *knobs = stretch->knobs;
    const float *resting = pickup->gains[voice->key];
    float from[2] = {resting[0], resting[1]}, to[2] = {resting[0], resting[1]};
    if ((pickup->dials.knobs | stretch->instrument->master.knobs) & knobs->turned) {
        tw_pickup_gains(stretch->instrument, pickup, voice->key, &knobs->before, from);
        tw_pickup_gains(stretch->instrument, pickup, voice->key, &knobs->now, to);
    }
    const TwGlide glide = after_volume(stretch, &pickup->place) ? voice->fade : voice->level;
    const TwShares taps = shares_of(stretch, &pickup->place);
    for (int member = 0; member < course_of(stretch, &pickup->place); member++)
        for (int i = 0; i < taps.n; i++)
            for (int c = 0; c < tw_min(pickup->n_channels, 2); c++)
                *tw_draft_send(stretch->draft, stretch->index, TW_NONE, pickup->buses[c]) =
                    tw_send_of(stretch, signal_at(stretch, &pickup->place, taps.ports[i], member), glide,
                               tw_swing_times((TwSwing){from[c], to[c]}, taps.weights[i]));
}

static void record_pickups(const TwVoiceStretch *stretch)
{
    const TwInstrument *instrument = stretch->instrument;
    for (const TwPickup *p = instrument->pickups; p < instrument->pickups + instrument->n_pickups; p++)
        if (!leaves_voice(stretch, &p->place))
            record_pickup(stretch, p);
}

uint64_t tw_record(const TwVoiceStretch *stretch)
{
    uint64_t updates = 0;
    TW_EACH_BODY (b, stretch->voice->bodies)
        updates += stretch->instrument->bodies[b].room ? record_room(stretch, b) : record_solid(stretch, b);
    record_gestures(stretch);
    if (stretch->voice->bodies & stretch->instrument->listening)
        record_inputs(stretch);
    record_links(stretch);
    record_pickups(stretch);
    return updates;
}
