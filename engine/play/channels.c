// What MIDI messages mean.
#include "base/midi.h"
#include "engine/play/player.h"

#include <math.h>

enum {
    NOTE_CHOKE = 0x20,      // Not MIDI; see tw_note_choke_event().
    NOTE_BEND_HIGH = 0x30,  // Not MIDI; see tw_note_bend_events().
    NOTE_BEND_LOW = 0x40,
    KNOB = 0x70,  // Not MIDI; see tw_control_event().
};

enum {
    BEND_RANGE,
    FINE_TUNING,
    COARSE_TUNING,
    TUNING_PROGRAM,
    NO_PARAMETER = 0x3fff,
    CENTRE = 0x2000,
    DRUM_CHANNEL = 9,
    USUAL_RANGE = 2 << 7,
    MEMBER_RANGE = 48 << 7,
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
    channel->turns = (TwTurns){0};
    channel->parameter = NO_PARAMETER;
}

void tw_channel_init(TwChannel *channel)
{
    *channel = (TwChannel){
        .volume = 100, .parameters = {USUAL_RANGE, CENTRE, CENTRE}, .tuning_program = TW_NO_PROGRAM};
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

static int coarse_tuning(const TwPlayer *player, int channel)
{
    return (player->channels[channel].parameters[COARSE_TUNING] >> 7) - 64;
}

// In a zone, the drum channel is like any other.
int tw_channel_transposition(const TwPlayer *player, int channel)
{
    const int own = coarse_tuning(player, channel) + player->tunings->coarse;
    if (tw_zones_member(player->zones, channel))
        return own + coarse_tuning(player, tw_zones_manager(player->zones, channel));
    return channel == DRUM_CHANNEL ? 0 : own;
}

static void bend(TwPlayer *player, int index)
{
    TwChannel *channel = &player->channels[index];
    const int range = channel->parameters[BEND_RANGE];
    const double range_cents = 100 * (range >> 7) + (range & 127);
    channel->cents =
        (channel->wheel * range_cents + 100.0 * (channel->parameters[FINE_TUNING] - CENTRE)) / CENTRE;
    tw_count_bend(player, channel->cents + tw_zone_cents(player, index));
    if (tw_zones_member(player->zones, index))
        tw_express(player, index);
}

static int with_part(int whole, bool high, int part)
{
    return high ? part << 7 | (whole & 127) : (whole & ~127) | part;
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

static void reset(TwPlayer *player, int index)
{
    reset_controllers(&player->channels[index]);
    press_sostenuto(player, index, false);
    tw_move_foot(player, index, 0);
    tw_press(player, index, TW_NONE, 0);
    bend(player, index);
}

static void lift_keys(TwPlayer *player, int index)
{
    for (int key = 0; key < TW_KEYS; key++)
        tw_note_off(player, index, key);
}

// A channel that joins or leaves a zone starts afresh. One that stays takes only its range anew, as
// controllers repeat this message.
static void take_part(TwPlayer *player, int index, TwZones before, int configured)
{
    TwChannel *channel = &player->channels[index];
    const int manager = tw_zones_manager(player->zones, index);
    const bool member = tw_zones_member(player->zones, index);
    const bool moved = manager != tw_zones_manager(before, index);
    if (moved) {
        const int selected = channel->parameter;
        lift_keys(player, index);
        reset(player, index);
        channel->parameter = selected;
    }
    if (moved && member)
        channel->volume = player->channels[manager].volume;
    if (moved || manager == configured) {
        channel->parameters[BEND_RANGE] = member ? MEMBER_RANGE : USUAL_RANGE;
        bend(player, index);
    }
}

// A zone's manager goes first, as its members follow it.
static void configure_zone(TwPlayer *player, int manager, int members)
{
    const TwZones before = player->zones;
    tw_zones_configure(&player->zones, manager, members);
    for (int i = 0; i < TW_MIDI_CHANNELS; i++)
        take_part(player, manager == 0 ? i : manager - i, before, manager);
    TW_EACH_VOICE (voice, player)
        tw_voice_follow(player, voice);
}

static bool is_member_of(const TwPlayer *player, int index, int manager)
{
    return index != manager && tw_zones_manager(player->zones, index) == manager;
}

// The members of a zone have one range between them.
static void set_parameter(TwPlayer *player, int index, int number, int value)
{
    const bool shared = number == BEND_RANGE && tw_zones_member(player->zones, index);
    for (int i = 0; i < TW_MIDI_CHANNELS; i++)
        if (i == index || (shared && is_member_of(player, i, tw_zones_manager(player->zones, index)))) {
            player->channels[i].parameters[number] = value;
            bend(player, i);
        }
}

static void enter_data(TwPlayer *player, int index, bool high, int value)
{
    TwChannel *channel = &player->channels[index];
    const int number = channel->parameter;
    if (number <= COARSE_TUNING)
        set_parameter(player, index, number, with_part(high ? 0 : channel->parameters[number], high, value));
    else if (number == TUNING_PROGRAM && high)
        channel->tuning_program = value;
    else if (number == TW_ZONE_PARAMETER && high && tw_may_manage(index))
        configure_zone(player, index, value);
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
        reset(player, index);
        return true;
    case FOOT:
        tw_move_foot(player, index, value);
        break;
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
        enter_data(player, index, number == DATA_HIGH, value);
        break;
    case ALL_SOUND_OFF:
        tw_silence(player, index, TW_NONE);
        break;
    default:
        if (number >= ALL_NOTES_OFF)
            lift_keys(player, index);
    }
    return false;
}

// The centre is a whole number, so there is one step fewer above it than below.
static double turn_of(int value, int centre)
{
    return (double)(value - centre) / (value < centre ? centre : centre - 1);
}

static void turn_knobs(TwPlayer *player, int index, int number, uint8_t value)
{
    for (int knob = 0; knob < player->instrument->n_controls; knob++) {
        if (player->instrument->controls[knob].cc != number)
            continue;
        if (tw_zones_member(player->zones, index)) {
            player->channels[index].turns.of[knob] = turn_of(value, CENTRE >> 7);
            tw_express(player, index);
        } else {
            tw_knob_aim(player, knob, turn_of(value, CENTRE >> 7));
        }
    }
}

static bool sets_parameter(int number)
{
    return number == DATA_HIGH || number == DATA_LOW ||
           (number >= UNREGISTERED_LOW && number <= REGISTERED_HIGH);
}

static void change_controller(TwPlayer *player, int index, int number, uint8_t value)
{
    turn_knobs(player, index, number, value);
    bool affects = control(player, index, number, value);
    for (int i = 0; i < TW_MIDI_CHANNELS && !sets_parameter(number); i++)
        if (is_member_of(player, i, index))
            affects |= control(player, i, number, value);
    if (affects)
        TW_EACH_VOICE (voice, player)
            tw_voice_follow(player, voice);
}

static void press_channel(TwPlayer *player, int index, uint8_t pressure)
{
    for (int i = 0; i < TW_MIDI_CHANNELS; i++)
        if (i == index || is_member_of(player, i, index))
            tw_press(player, i, TW_NONE, pressure);
}

// An index that no preset can have gives an event that does nothing, and NaN is the centre.
TwEvent tw_control_event(uint32_t frame, int index, float position)
{
    const double turn = isnan(position) ? 0 : 2 * fmin(fmax(position, 0), 1) - 1;
    const int value = CENTRE + (int)lround(turn * (turn < 0 ? CENTRE : CENTRE - 1));
    const int knob = index >= 0 && index < TW_MAX_CONTROLS ? index : TW_MAX_CONTROLS;
    return (TwEvent){frame, (uint8_t)(KNOB + knob), (uint8_t)(value & 127), (uint8_t)(value >> 7)};
}

void tw_note_bend_events(uint32_t frame, int channel, int key, double semitones, TwEvent events[2])
{
    const int value = CENTRE + (int)lround(isnan(semitones) ? 0 : 200 * fmin(fmax(semitones, -40), 40));
    events[0] =
        (TwEvent){frame, (uint8_t)(NOTE_BEND_HIGH | (channel & 15)), (uint8_t)key, (uint8_t)(value >> 7)};
    events[1] =
        (TwEvent){frame, (uint8_t)(NOTE_BEND_LOW | (channel & 15)), (uint8_t)key, (uint8_t)(value & 127)};
}

TwEvent tw_note_choke_event(uint32_t frame, int channel, int key)
{
    return (TwEvent){frame, (uint8_t)(NOTE_CHOKE | (channel & 15)), (uint8_t)key, 0};
}

static void bend_note(TwPlayer *player, int index, int written_key, bool high, int part)
{
    TW_EACH_VOICE (voice, player)
        if (voice->channel == index && voice->held && voice->written_key == written_key)
            voice->expression.half_cents =
                with_part(voice->expression.half_cents + CENTRE, high, part) - CENTRE;
}

void tw_play_event(TwPlayer *player, TwEvent event)
{
    const int kind = event.status & 0xf0, index = event.status & 0x0f;
    const uint8_t first = event.data1, second = event.data2;
    if (first > 127 || second > 127)
        return;
    player->unsettled |= kind != NOTE_ON && kind != NOTE_OFF;
    if (kind == NOTE_ON && second > 0) {
        tw_note_on(player, index, first, second);
    } else if (kind == NOTE_ON || kind == NOTE_OFF) {
        tw_note_off(player, index, first);
    } else if (kind == PITCH_WHEEL) {
        player->channels[index].wheel = (second << 7 | first) - CENTRE;
        bend(player, index);
    } else if (kind == KEY_PRESSURE) {
        tw_press(player, index, first, second);
        tw_grab(player, index, first, second);
    } else if (kind == CHANNEL_PRESSURE) {
        press_channel(player, index, first);
    } else if (tw_is_tuning(event)) {
        tw_play_tuning(player, event);
    } else if (kind == CONTROL_CHANGE) {
        change_controller(player, index, first, second);
    } else if (kind == NOTE_BEND_HIGH || kind == NOTE_BEND_LOW) {
        bend_note(player, index, first, kind == NOTE_BEND_HIGH, second);
    } else if (kind == NOTE_CHOKE) {
        tw_note_off(player, index, first);
        tw_silence(player, index, first);
    } else if (kind == KNOB) {
        tw_knob_aim(player, index, turn_of(second << 7 | first, CENTRE));
    }
}
