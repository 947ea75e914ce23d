// What stops a sound besides its key's release: chokes, the hi-hat pedal and all-sound-off.
#include "engine/play/player.h"

#include <math.h>

enum {
    CLOSED = 90,  // Where electronic kits have the hi-hat shut. Some go on to 127 as it is pressed.
    GRABBED = 64,
};

double tw_body_damping(const TwPlayer *player, const TwVoice *voice, int body)
{
    const TwInstrument *instrument = player->instrument;
    if (tw_among(voice->choked, body))
        return 1;
    if (tw_among(instrument->hi_hats, body))
        return voice->closure;
    return tw_among(instrument->damped, body) ? voice->damping : 0;
}

static void set_dampers(TwPlayer *player, TwVoice *voice, TwBodies choked, double closure)
{
    if (choked == voice->choked && closure == voice->closure)
        return;
    tw_voice_cut(player, voice);
    voice->choked = choked;
    voice->closure = closure;
    if (voice->bodies)
        tw_voice_tune(player, voice, TW_RETUNE_BEND);
}

static double closure_of(const TwPlayer *player, int channel, TwBodies bodies)
{
    return bodies & player->instrument->hi_hats ? fmin(1, (double)player->channels[channel].foot / CLOSED)
                                                : 0;
}

void tw_voice_free_dampers(TwPlayer *player, TwVoice *voice, TwBodies bodies)
{
    set_dampers(player, voice, bodies & player->instrument->chokes[voice->note],
                closure_of(player, voice->channel, bodies));
}

void tw_choke(TwPlayer *player, int channel, TwBodies bodies)
{
    if (!bodies)
        return;
    TW_EACH_VOICE (voice, player)
        if (voice->channel == channel || tw_voice_shared(player, voice))
            set_dampers(player, voice, voice->choked | (voice->bodies & bodies), voice->closure);
}

// The hand stays until the next stroke, as some kits let go in the same instant.
void tw_grab(TwPlayer *player, int channel, int written_key, int pressure)
{
    const int key = tw_pitch_of(player, channel, written_key).key;
    if (pressure < GRABBED || key == TW_NONE)
        return;
    const TwBodies bodies = player->instrument->reached[key] & player->instrument->handled;
    TW_EACH_VOICE (voice, player)
        if (tw_voice_shared(player, voice) ||
            (voice->channel == channel && voice->written_key == written_key))
            set_dampers(player, voice, voice->choked | (voice->bodies & bodies), voice->closure);
}

// A pedal that rises opens what a key has closed, as in a splash with the foot.
void tw_move_foot(TwPlayer *player, int channel, uint8_t position)
{
    const TwBodies opened = position < player->channels[channel].foot ? player->instrument->hi_hats : 0;
    player->channels[channel].foot = position;
    TW_EACH_VOICE (voice, player)
        if (voice->channel == channel)
            set_dampers(player, voice, voice->choked & ~opened, closure_of(player, channel, voice->bodies));
}

static bool is_of_note(const TwVoice *voice, int channel, int written_key)
{
    return voice->channel == channel && (written_key == TW_NONE || voice->written_key == written_key);
}

// A shared body rings on while another note has a voice that reaches it, or struck it last.
void tw_silence(TwPlayer *player, int channel, int written_key)
{
    TwBodies reached = written_key == TW_NONE ? player->shared_awake : 0, spared = 0;
    TW_EACH_VOICE (voice, player) {
        const bool meant = is_of_note(voice, channel, written_key);
        voice->disowned |= meant;
        const bool spares = voice->channel != TW_NONE && !voice->disowned && !voice->gone_at;
        TW_EACH_BODY (b, voice->bodies) {
            reached |= meant ? player->instrument->bodies[b].downstream : 0;
            spared |= spares ? player->instrument->bodies[b].downstream : 0;
        }
    }
    TW_EACH_VOICE (voice, player)
        if (tw_voice_shared(player, voice) ? voice->bodies & reached & ~spared
                                           : is_of_note(voice, channel, written_key))
            tw_voice_fade(player, voice);
}
