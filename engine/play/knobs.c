// The preset's knobs: where they are bound, and how they get there.
#include "engine/play/player.h"

#include <math.h>

#define LAG_S 0.01  // Of each of two smoothers in a row, so that a leap sets out gently.
#define ARRIVED 1e-4

static void note_change(TwPlayer *player)
{
    TwKnobs *knobs = &player->knobs;
    knobs->turned = 0;
    for (int i = 0; i < TW_MAX_CONTROLS; i++)
        knobs->turned |= (TwKnobSet)(knobs->before.of[i] != 0 || knobs->now.of[i] != 0) << i;
    knobs->dry[0] = tw_dry_gain(player->instrument, &knobs->before);
    knobs->dry[1] = tw_dry_gain(player->instrument, &knobs->now);
}

static void retune(TwPlayer *player, TwBodies bodies)
{
    TW_EACH_VOICE (voice, player)
        if (voice->bodies & bodies)
            tw_voice_tune(player, voice, TW_RETUNE_KNOB);
}

// The dry signal sounds without any voice.
static bool unheard(const TwPlayer *player, int knob)
{
    TW_EACH_VOICE (voice, player)
        if (voice->woke_at != player->now)
            return false;
    return player->now == 0 || !(player->instrument->master.knobs >> knob & 1);
}

void tw_knob_aim(TwPlayer *player, int knob, double turn)
{
    TwKnobs *knobs = &player->knobs;
    if (knob >= player->instrument->n_controls || turn == knobs->aim.of[knob])
        return;
    knobs->aim.of[knob] = turn;
    knobs->gliding |= 1U << knob;
    if (!unheard(player, knob))
        return;
    knobs->before.of[knob] = knobs->now.of[knob] = knobs->ahead.of[knob] = turn;
    note_change(player);
    retune(player, player->instrument->controls[knob].bodies);
}

// False once it has stood at its aim for a whole tick.
static bool glide(TwKnobs *knobs, int knob, double lag)
{
    const double aim = knobs->aim.of[knob];
    double *ahead = &knobs->ahead.of[knob], *now = &knobs->now.of[knob];
    knobs->before.of[knob] = *now;
    *ahead = aim + (*ahead - aim) * lag;
    *now = *ahead + (*now - *ahead) * lag;
    if (fabs(*ahead - aim) < ARRIVED && fabs(*now - aim) < ARRIVED)
        *ahead = *now = aim;
    return knobs->before.of[knob] != aim || *ahead != aim;
}

void tw_knobs_tick(TwPlayer *player)
{
    const TwInstrument *instrument = player->instrument;
    TwKnobs *knobs = &player->knobs;
    if (!knobs->gliding)
        return;
    if (knobs->gliding & instrument->ringing_knobs)
        TW_EACH_VOICE (voice, player)
            tw_voice_cut(player, voice);
    const double lag = exp(-TW_TICK / (LAG_S * instrument->rate));
    TwBodies changed = 0;
    for (int i = 0; i < instrument->n_controls; i++) {
        if (!glide(knobs, i, lag))
            knobs->gliding &= ~(1U << i);
        if (knobs->now.of[i] != knobs->before.of[i])
            changed |= instrument->controls[i].bodies;
    }
    note_change(player);
    retune(player, changed);
}
