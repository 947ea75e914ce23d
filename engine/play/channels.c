// What MIDI messages mean.
#include "engine/play/player.h"

#include <math.h>

enum {
    KNOB = 0x70,  // Not MIDI; see tw_control_event().
    NOTE_OFF = 0x80,
    NOTE_ON = 0x90,
    CONTROL = 0xb0,
    WHEEL = 0xe0,
};

enum {
    DATA_HIGH = 6,
    VOLUME = 7,
    EXPRESSION = 11,
    DATA_LOW = 38,
    SUSTAIN = 64,
    SOSTENUTO = 66,
    SOFT = 67,
    UNREGISTERED_LOW = 98,
    UNREGISTERED_HIGH = 99,
    REGISTERED_LOW = 100,
    REGISTERED_HIGH = 101,
    ALL_SOUND_OFF = 120,
    RESET_CONTROLLERS = 121,
    ALL_NOTES_OFF = 123,  // The mode messages after it mean this too.
};

enum {
    BEND_RANGE,
    FINE_TUNING,
    COARSE_TUNING,
    NO_PARAMETER = 0x3fff,
    CENTRE = 0x2000,
    DRUM_CHANNEL = 9,
};

// The dampers leave the strings over this part of the sustain pedal's travel.
enum {
    DAMPERS_DOWN = 32,
    DAMPERS_CLEAR = 96,
};

static void reset_controllers(TwChannel *channel)
{
    channel->expression = 127;
    channel->sustain = channel->soft = 0;
    channel->wheel = 0;
    channel->parameter = NO_PARAMETER;
}

void tw_channel_init(TwChannel *channel)
{
    *channel = (TwChannel){.volume = 100, .parameters = {2 << 7, CENTRE, CENTRE}};
    reset_controllers(channel);
    for (int key = 0; key < TW_KEYS; key++)
        channel->slot_of_key[key] = TW_NONE;
}

// General MIDI's curve, with its defaults at 0 dB.
float tw_channel_gain(const TwChannel *channel)
{
    return (float)pow(channel->volume / 100.0 * channel->expression / 127.0, 2);
}

double tw_channel_damping(const TwChannel *channel)
{
    return fmin(fmax((double)(DAMPERS_CLEAR - channel->sustain) / (DAMPERS_CLEAR - DAMPERS_DOWN), 0), 1);
}

bool tw_voice_sustained(const TwPlayer *player, const TwVoice *voice)
{
    return voice->held || voice->latched || tw_channel_damping(&player->channels[voice->channel]) < 1;
}

int tw_channel_transposition(const TwPlayer *player, int channel)
{
    return channel == DRUM_CHANNEL ? 0 : (player->channels[channel].parameters[COARSE_TUNING] >> 7) - 64;
}

static void bend(TwPlayer *player, TwChannel *channel)
{
    const int range = channel->parameters[BEND_RANGE];
    const double range_cents = 100 * (range >> 7) + (range & 127);
    const double cents =
        (channel->wheel * range_cents + 100.0 * (channel->parameters[FINE_TUNING] - CENTRE)) / CENTRE;
    const double room = player->instrument->bend_cents;
    player->counters.bends_clamped += fabs(cents) > room && player->instrument->bending;
    channel->cents = cents;
}

static int with_part(int whole, bool high, int part)
{
    return high ? part << 7 | (whole & 127) : (whole & ~127) | part;
}

static void enter_data(TwPlayer *player, TwChannel *channel, bool high, int value)
{
    if (channel->parameter > COARSE_TUNING)
        return;
    int *parameter = &channel->parameters[channel->parameter];
    *parameter = with_part(high ? 0 : *parameter, high, value);
    bend(player, channel);
}

// It catches the notes whose keys are down as it is pressed.
static void press_sostenuto(TwPlayer *player, int index, bool down)
{
    if (player->channels[index].sostenuto == down)
        return;
    player->channels[index].sostenuto = down;
    for (int i = 0; i < player->instrument->n_slots + player->instrument->n_bodies; i++)
        if (player->voices[i].channel == index)
            player->voices[i].latched = down && player->voices[i].held;
}

// A shared body rings on while another channel has a voice, or struck it last.
static void silence(TwPlayer *player, int index)
{
    TwBodies spared = 0;
    TW_EACH_VOICE (voice, player) {
        voice->disowned |= voice->channel == index;
        if (voice->channel != TW_NONE && !voice->disowned && !voice->gone_at)
            TW_EACH_BODY (b, voice->bodies)
                spared |= player->instrument->bodies[b].downstream;
    }
    TW_EACH_VOICE (voice, player)
        if (tw_voice_shared(player, voice) ? !(voice->bodies & spared) : voice->channel == index)
            tw_voice_fade(player, voice);
}

// False if no sounding voice can be affected.
static bool control(TwPlayer *player, int index, int number, uint8_t value)
{
    TwChannel *channel = &player->channels[index];
    switch (number) {
    case VOLUME:
        channel->volume = value;
        return true;
    case EXPRESSION:
        channel->expression = value;
        return true;
    case SUSTAIN:
        channel->sustain = value;
        return true;
    case SOSTENUTO:
        press_sostenuto(player, index, value >= 64);
        return true;
    case RESET_CONTROLLERS:
        reset_controllers(channel);
        press_sostenuto(player, index, false);
        bend(player, channel);
        return true;
    case SOFT:
        channel->soft = value;
        break;
    case REGISTERED_LOW:
    case REGISTERED_HIGH:
        channel->parameter = with_part(channel->parameter, number == REGISTERED_HIGH, value);
        break;
    case UNREGISTERED_LOW:
    case UNREGISTERED_HIGH:
        channel->parameter = NO_PARAMETER;
        break;
    case DATA_HIGH:
    case DATA_LOW:
        enter_data(player, channel, number == DATA_HIGH, value);
        break;
    case ALL_SOUND_OFF:
        silence(player, index);
        break;
    default:
        for (int key = 0; key < TW_KEYS && number >= ALL_NOTES_OFF; key++)
            tw_note_off(player, index, key);
    }
    return false;
}

// The centre is a whole number, so there is one step fewer above it than below.
static double turn_of(int value, int centre)
{
    return (double)(value - centre) / (value < centre ? centre : centre - 1);
}

static void change_controller(TwPlayer *player, int index, int number, uint8_t value)
{
    for (int knob = 0; knob < player->instrument->n_controls; knob++)
        if (player->instrument->controls[knob].cc == number)
            tw_knob_aim(player, knob, turn_of(value, CENTRE >> 7));
    if (control(player, index, number, value))
        TW_EACH_VOICE (voice, player)
            tw_voice_follow(player, voice);
}

// An index that no preset can have gives an event that does nothing, and NaN is the centre.
TwEvent tw_control_event(uint32_t frame, int index, float position)
{
    const double turn = isnan(position) ? 0 : 2 * fmin(fmax(position, 0), 1) - 1;
    const int value = CENTRE + (int)lround(turn * (turn < 0 ? CENTRE : CENTRE - 1));
    const int knob = index >= 0 && index < TW_MAX_CONTROLS ? index : TW_MAX_CONTROLS;
    return (TwEvent){frame, (uint8_t)(KNOB + knob), (uint8_t)(value & 127), (uint8_t)(value >> 7)};
}

void tw_play_event(TwPlayer *player, TwEvent event)
{
    const int kind = event.status & 0xf0, index = event.status & 0x0f;
    const uint8_t first = event.data1, second = event.data2;
    if (first > 127 || second > 127)
        return;
    if (kind == NOTE_ON && second > 0) {
        tw_note_on(player, index, first, second);
    } else if (kind == NOTE_ON || kind == NOTE_OFF) {
        tw_note_off(player, index, first);
    } else if (kind == WHEEL) {
        player->channels[index].wheel = (second << 7 | first) - CENTRE;
        bend(player, &player->channels[index]);
    } else if (kind == CONTROL) {
        change_controller(player, index, first, second);
    } else if (kind == KNOB) {
        tw_knob_aim(player, index, turn_of(second << 7 | first, CENTRE));
    }
}
