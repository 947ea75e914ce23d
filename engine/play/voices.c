// A voice's life: waking, tuning, fading and sleep.
#include "base/pages.h"
#include "engine/instrument/rooms.h"
#include "engine/physics/turned.h"
#include "engine/play/player.h"
#include "engine/play/record.h"
#include "kernels/schemes/mix.h"

#include <math.h>
#include <stdlib.h>

#define GLIDE_S 0.01  // For a change of volume, or a fade.

static void trace_links(TwPlayer *player)
{
    const TwInstrument *instrument = player->instrument;
    const TwBodies per_note = instrument->per_note;
    TW_EACH_BODY (b, instrument->listening)
        player->resonators |= instrument->bodies[b].downstream & per_note;
    for (const TwLink *link = instrument->links; link < instrument->links + instrument->n_links; link++) {
        const int from = link->from, to = link->to;
        if (link->type != TW_LINK_FEED)
            continue;
        if (!tw_among(per_note, from))
            player->resonators |= instrument->bodies[to].downstream & per_note;
        else if (!tw_among(per_note, to))
            player->after_volume |= instrument->bodies[to].downstream;
    }
}

static size_t count_voices(const TwInstrument *instrument)
{
    return (size_t)instrument->n_slots + (size_t)instrument->n_bodies;
}

static void lay_voices(TwPlayer *player)
{
    const TwInstrument *instrument = player->instrument;
    for (int slot = 0; slot < instrument->n_slots; slot++)
        player->voices[slot] = (TwVoice){.slot = slot};
    for (int b = 0; b < instrument->n_bodies; b++)
        *tw_shared_voice(player, b) =
            (TwVoice){.channel = TW_NONE, .key = instrument->bodies[b].home_key, .held = true};
    for (size_t i = 0; i < count_voices(instrument); i++)
        player->voices[i].gestures = player->gestures + i * TW_MAX_STRIKES;
}

bool tw_player_init(TwPlayer *player, const TwInstrument *instrument, TwDraft *draft)
{
    *player =
        (TwPlayer){.instrument = instrument,
                   .draft = draft,
                   .tunings = tw_tunings_new(),
                   .knobs.dry = {instrument->dry_gain, instrument->dry_gain},
                   .voices = aligned_alloc(_Alignof(TwVoice), count_voices(instrument) * sizeof(TwVoice)),
                   .gestures = calloc(count_voices(instrument) * TW_MAX_STRIKES, sizeof(TwGesture)),
                   .reposes = calloc((size_t)instrument->n_bodies * TW_KEYS, sizeof(TwRepose)),
                   .strains = calloc((size_t)instrument->plan.n_fields, sizeof(TwStrain)),
                   .settings = calloc((size_t)instrument->plan.n_fields, sizeof(TwSetting))};
    if (!player->voices || !player->gestures || !player->reposes || !player->settings || !player->strains ||
        !player->tunings)
        return false;
    for (int c = 0; c < TW_MIDI_CHANNELS; c++)
        tw_channel_init(&player->channels[c]);
    lay_voices(player);
    trace_links(player);
    return true;
}

void tw_player_release(TwPlayer *player)
{
    tw_tunings_free(player->tunings);
    free(player->voices);
    free(player->gestures);
    free(player->reposes);
    free(player->settings);
    free(player->strains);
}

void tw_player_touch(TwPlayer *player)
{
    const TwInstrument *instrument = player->instrument;
    const size_t n_fields = (size_t)instrument->plan.n_fields;
    tw_touch_pages(player->gestures, count_voices(instrument) * TW_MAX_STRIKES * sizeof(TwGesture));
    tw_touch_pages(player->reposes, (size_t)instrument->n_bodies * TW_KEYS * sizeof(TwRepose));
    tw_touch_pages(player->settings, n_fields * sizeof(TwSetting));
    tw_touch_pages(player->strains, instrument->gliding ? n_fields * sizeof(TwStrain) : 0);
    tw_draft_touch(player->draft);
}

void tw_voice_cut(TwPlayer *player, TwVoice *voice)
{
    player->changed = true;
    if (voice->since < player->repeated_until)
        voice->since = player->repeated_until;
    if (!voice->bodies || voice->since == player->now)
        return;
    const int64_t time = tw_draft_time(player->draft);
    const TwVoiceStretch stretch = {player->instrument,
                                    player->draft,
                                    voice,
                                    player->now,
                                    (int)(voice->since - time),
                                    (int)(player->now - time),
                                    (int)(voice - player->voices),
                                    player->shared_awake,
                                    player->after_volume,
                                    tw_voice_knobs(player, voice),
                                    player->settings};
    player->counters.cell_updates += tw_record(&stretch);
    voice->since = player->now;
    voice->fresh = false;
}

// A link holds only while both of its ends are awake.
static void set_shared_awake(TwPlayer *player, TwBodies awake)
{
    if (player->instrument->n_links > 0)
        TW_EACH_VOICE (voice, player)
            tw_voice_cut(player, voice);
    player->shared_awake = awake;
}

static const TwChannel *channel_of(const TwPlayer *player, const TwVoice *voice)
{
    return &player->channels[voice->channel == TW_NONE ? 0 : voice->channel];
}

static double damping_of(const TwPlayer *player, const TwVoice *voice)
{
    const bool lifted = voice->held || voice->latched || !(voice->bodies & player->instrument->damped);
    return lifted ? 0 : tw_channel_damping(channel_of(player, voice));
}

static float level_of(const TwPlayer *player, const TwVoice *voice)
{
    return tw_channel_gain(channel_of(player, voice)) * tw_voice_swell(player, voice);
}

void tw_voice_wake(TwPlayer *player, TwVoice *voice, TwBodies bodies)
{
    if (tw_voice_shared(player, voice)) {
        set_shared_awake(player, player->shared_awake | bodies);
    } else {
        player->counters.sounding_voices++;
        player->n_slots = tw_max(player->n_slots, voice->slot + 1);
    }
    player->changed = true;
    voice->bodies = bodies;
    voice->fresh = true;
    voice->easing = voice->leading = voice->settled = false;
    voice->since = voice->woke_at = player->now;
    voice->busy_until = voice->gone_at = 0;
    voice->n_gestures = 0;
    voice->loudness_db = TW_STRUCK_DB;
    tw_glides_wake(player, voice);
    tw_voice_take_knobs(player, voice);
    voice->cents = tw_voice_cents(player, voice);
    voice->wheel = (TwWheel){voice->cents, voice->cents, voice->cents, player->now, 0};
    voice->damping = damping_of(player, voice);
    voice->fade = tw_steady(1);
    voice->level = tw_steady(level_of(player, voice));
    tw_voice_tune(player, voice, TW_RETUNE_BEND);
}

// From here on, its key starts another voice.
static void retire(TwPlayer *player, const TwVoice *voice)
{
    if (tw_voice_shared(player, voice) || voice->gone_at)
        return;
    player->channels[voice->channel].slot_of_key[voice->written_key] = TW_NONE;
    player->counters.sounding_voices--;
}

void tw_voice_sleep(TwPlayer *player, TwVoice *voice)
{
    tw_voice_cut(player, voice);
    if (tw_voice_shared(player, voice))
        set_shared_awake(player, player->shared_awake & ~voice->bodies);
    retire(player, voice);
    voice->bodies = voice->choked = 0;
    player->n_taken = tw_min(player->n_taken, (int)(voice - player->voices));
    player->counters.silent_since = (uint64_t)player->now;
}

static TwGlide glide_to(const TwPlayer *player, TwGlide glide, float to)
{
    const float from = tw_ramp_at(tw_glide_ramp(glide, player->now, 1), 0);
    return (TwGlide){from, to, player->now, (int)(GLIDE_S * player->instrument->rate)};
}

void tw_voice_fade(TwPlayer *player, TwVoice *voice)
{
    if (voice->gone_at)
        return;
    tw_voice_cut(player, voice);
    if (voice->fresh) {
        tw_voice_sleep(player, voice);
        return;
    }
    retire(player, voice);
    voice->fade = glide_to(player, voice->fade, 0);
    voice->level = glide_to(player, voice->level, 0);
    voice->gone_at = player->now + voice->fade.frames;
}

const TwModel *tw_voice_model(const TwPlayer *player, const TwVoice *voice, int index, TwModel *room)
{
    const TwBody *body = &player->instrument->bodies[index];
    const TwKnobs *knobs = tw_among(voice->bodies, index) ? tw_voice_knobs(player, voice) : &player->knobs;
    if (!(body->dials.knobs & knobs->turned))
        return &body->models[voice->key];
    *room = tw_model_turned(&body->models[voice->key], &knobs->now);
    return room;
}

static double frames_since(const TwPlayer *player, int64_t *last)
{
    const double frames = (double)(player->now - *last);
    *last = player->now;
    return frames;
}

// The factor on a field that keeps new weights from pumping it.
static double curb(const TwPlayer *player, const TwModel *model, TwSetting *setting, TwWeights weights,
                   TwRetune cause)
{
    if (cause == TW_RETUNE_KEY)
        return tw_pumping_leap(model, setting->weights, weights);
    if (cause == TW_RETUNE_KNOB)
        return tw_pumping_curb(model, setting->weights, weights, frames_since(player, &setting->pumped_at),
                               &setting->pumping);
    if (cause == TW_RETUNE_WHEEL && tw_easing_step(&setting->easing, model, setting->weights, weights,
                                                   frames_since(player, &setting->eased_at)))
        return tw_easing_factor(&setting->easing);
    return tw_pumping_curb_sway(model, setting->weights, weights, frames_since(player, &setting->swayed_at),
                                &setting->swaying);
}

// NULL unless the model is the body's own, and undamped.
static const TwRepose *repose_of(TwPlayer *player, int body, int key, const TwModel *model, double damping)
{
    if (model != &player->instrument->bodies[body].models[key] || damping != 0)
        return NULL;
    TwRepose *repose = &player->reposes[body * TW_KEYS + key];
    if (repose->known)
        return repose;
    repose->known = true;
    repose->fall_db = tw_tuning_fall_db(model, 0);
    for (int member = 0; member < model->n_course; member++)
        repose->weights[member] = tw_tune(model, model->detune_cents[member], 0);
    return repose;
}

static void tune_body(TwPlayer *player, TwVoice *voice, int index, TwRetune cause)
{
    TwModel room;
    const TwModel *model = tw_voice_model(player, voice, index, &room);
    const double bend = fmin(fmax(voice->cents, -model->bend_cents), model->bend_cents) +
                        tw_voice_glide_cents(player, voice, index);
    const double damping = tw_body_damping(player, voice, index);
    const TwRepose *repose = bend == 0 ? repose_of(player, index, voice->key, model, damping) : NULL;
    for (int member = 0; member < model->n_course; member++) {
        TwSetting *setting =
            &player->settings[tw_field_index(player->instrument, index, voice->slot, member)];
        const TwWeights weights =
            repose ? repose->weights[member] : tw_tune(model, bend + model->detune_cents[member], damping);
        if (voice->fresh)
            *setting = (TwSetting){.retune = 1, .pumped_at = player->now, .swayed_at = player->now};
        const float factor = voice->fresh ? 1 : (float)curb(player, model, setting, weights, cause);
        setting->retune *= factor;
        if (factor < 1 && cause == TW_RETUNE_KNOB && player->instrument->banks[index].coupled)
            player->curbed |= tw_only(index);
        voice->easing |= tw_easing_active(&setting->easing);
        setting->weights = weights;
        setting->lead = tw_easing_lead(&setting->easing, model, weights);
        setting->rest = tw_easing_rest(&setting->easing, model, weights);
    }
}

// Sound is still on its way through a room when its source stops, however quickly it decays. A fed room then
// has only its resonance left to lose, and must last that long all the same.
static double room_fall_db(const TwRoomBody *room)
{
    return fmin(TW_STRUCK_DB / (room->transit_frames + room->ringing_frames),
                TW_RESONANCE_DB / (room->transit_frames + TW_TICK));
}

static double solid_fall_db(TwPlayer *player, const TwVoice *voice, int body)
{
    const bool own = tw_among(voice->bodies, body);
    const double damping = own ? tw_body_damping(player, voice, body) : 0;
    TwModel room;
    const TwModel *model = tw_voice_model(player, voice, body, &room);
    const TwRepose *repose = own ? repose_of(player, body, voice->key, model, damping) : NULL;
    return repose ? repose->fall_db : tw_tuning_fall_db(model, damping);
}

// A spring can leave a body's energy with its partner, so a group dies away as slowly as its slowest member.
void tw_voice_tune(TwPlayer *player, TwVoice *voice, TwRetune cause)
{
    const TwBody *bodies = player->instrument->bodies;
    voice->fall_db = INFINITY;
    TW_EACH_BODY (b, voice->bodies) {
        if (bodies[b].room) {
            voice->fall_db = room_fall_db(bodies[b].room);
            continue;
        }
        tune_body(player, voice, b, cause);
        TW_EACH_BODY (partner, tw_voice_shared(player, voice)
                                   ? voice->bodies
                                   : bodies[b].group & (voice->bodies | ~player->instrument->per_note))
            voice->fall_db = fmin(voice->fall_db, solid_fall_db(player, voice, partner));
    }
}

void tw_voice_follow(TwPlayer *player, TwVoice *voice)
{
    const double damping = damping_of(player, voice);
    if (damping != voice->damping) {
        tw_voice_cut(player, voice);
        voice->damping = damping;
        tw_voice_tune(player, voice, TW_RETUNE_BEND);
    }
    const float volume = level_of(player, voice);
    if (volume != voice->level.to && !voice->gone_at) {
        tw_voice_cut(player, voice);
        voice->level = voice->fresh ? tw_steady(volume) : glide_to(player, voice->level, volume);
    }
}
