// CLAP's notes as the engine's events.
#include "host/clap/instance.h"

#include <math.h>
#include <string.h>

enum {
    BRIGHTNESS = 74
};

// Whom an event is for; -1 is anyone.
typedef struct Address {
    int32_t note_id;
    int channel, key;
    bool even_lifted;  // A drum rings on after its key is up.
} Address;

static uint8_t seven_bits(double share)
{
    return (uint8_t)lround(MOST_DATA * fmin(fmax(share, 0), 1));
}

static bool is_addressed(const Instance *self, Address address, int channel, int key)
{
    const int32_t id = self->note_ids[channel][key];
    const bool is_named = address.key == key || (id >= 0 && address.note_id == id);
    return (self->is_held[channel][key] || (address.even_lifted && is_named)) &&
           (address.channel < 0 || address.channel == channel) && (address.key < 0 || address.key == key) &&
           (address.note_id < 0 || id < 0 || address.note_id == id);
}

static void send(Instance *self, uint32_t frame, int status, int first, uint8_t second)
{
    plugin_event(self->plugin, (TwEvent){frame, (uint8_t)status, (uint8_t)first, second});
}

// A host whose queue is full is told again after the next block.
static void tell_end(Instance *self, const clap_process_t *block, int channel, int key)
{
    const clap_event_note_t end = {.header = {sizeof end,
                                              block->frames_count > 0 ? block->frames_count - 1 : 0,
                                              .type = CLAP_EVENT_NOTE_END},
                                   .note_id = self->note_ids[channel][key],
                                   .channel = (int16_t)channel,
                                   .key = (int16_t)key};
    const clap_output_events_t *out = block->out_events;
    self->is_awaited[channel][key] = out && !out->try_push(out, &end.header);
    self->has_lifted |= self->is_awaited[channel][key];
}

// A key that has been struck again is left out, as the host may know its notes by nothing else.
void notes_tell_ends(Instance *self, const clap_process_t *block)
{
    if (!self->has_lifted)
        return;
    self->has_lifted = false;
    for (int channel = 0; channel < MIDI_CHANNELS; channel++)
        for (int key = 0; key < TW_KEYS; key++)
            if (self->is_awaited[channel][key] && !self->is_held[channel][key])
                tell_end(self, block, channel, key);
}

void notes_lift_all(Instance *self)
{
    memset(self->is_held, 0, sizeof self->is_held);
    self->has_lifted = true;
}

static void start_note(Instance *self, const clap_process_t *block, const clap_event_note_t *note)
{
    const int channel = note->channel < 0 ? 0 : note->channel;
    if (channel >= MIDI_CHANNELS || note->key < 0 || note->key >= TW_KEYS)
        return;
    const int32_t last_id = self->note_ids[channel][note->key];
    if (self->is_awaited[channel][note->key] && last_id >= 0 && last_id != note->note_id)
        tell_end(self, block, channel, note->key);
    self->is_held[channel][note->key] = self->is_awaited[channel][note->key] = true;
    self->note_ids[channel][note->key] = note->note_id;
    const uint8_t velocity = seven_bits(note->velocity);
    send(self, note->header.time, NOTE_ON | channel, note->key, velocity > 0 ? velocity : 1);
}

static void end_note(Instance *self, const clap_event_header_t *event, int channel, int key)
{
    self->is_held[channel][key] = false;
    self->has_lifted = true;
    send(self, event->time, NOTE_OFF | channel, key, RELEASE_VELOCITY);
}

static void choke_note(Instance *self, const clap_event_header_t *event, int channel, int key)
{
    end_note(self, event, channel, key);
    plugin_event(self->plugin, tw_note_choke_event(event->time, channel, key));
}

static void express(Instance *self, const clap_event_header_t *event, int channel, int key)
{
    const clap_event_note_expression_t *expression = (const clap_event_note_expression_t *)event;
    if (expression->expression_id == CLAP_NOTE_EXPRESSION_TUNING) {
        TwEvent events[2];
        tw_note_bend_events(event->time, channel, key, expression->value, events);
        plugin_event(self->plugin, events[0]);
        plugin_event(self->plugin, events[1]);
    } else if (expression->expression_id == CLAP_NOTE_EXPRESSION_PRESSURE) {
        send(self, event->time, KEY_PRESSURE | channel, key, seven_bits(expression->value));
    } else if (expression->expression_id == CLAP_NOTE_EXPRESSION_BRIGHTNESS) {
        send(self, event->time, CONTROL_CHANGE | channel, BRIGHTNESS, seven_bits(expression->value));
    }
}

static void for_each_addressed(Instance *self, const clap_event_header_t *event, Address address,
                               void (*act)(Instance *, const clap_event_header_t *, int, int))
{
    for (int channel = 0; channel < MIDI_CHANNELS; channel++)
        for (int key = 0; key < TW_KEYS && (address.channel < 0 || address.channel == channel); key++)
            if (is_addressed(self, address, channel, key))
                act(self, event, channel, key);
}

// A host may start a note in one dialect, and end it in the other.
static void take_midi(Instance *self, const clap_event_midi_t *midi)
{
    const int kind = midi->data[0] & 0xF0, channel = midi->data[0] & 0x0F;
    if ((kind == NOTE_ON || kind == NOTE_OFF) && midi->data[1] < TW_KEYS) {
        self->is_held[channel][midi->data[1]] = is_note_on(midi->data[0], midi->data[2]);
        self->note_ids[channel][midi->data[1]] = -1;
        self->has_lifted |= self->is_awaited[channel][midi->data[1]];
    }
    plugin_midi(self->plugin, midi->header.time, midi->data, sizeof midi->data);
}

// A choke of every key silences its channels, as a host's panic button means it to.
static void choke(Instance *self, const clap_event_header_t *event, Address address)
{
    const bool is_panic = address.key < 0 && address.note_id < 0;
    for_each_addressed(self, event, address, is_panic ? end_note : choke_note);
    for (int channel = 0; channel < MIDI_CHANNELS && is_panic; channel++)
        if (address.channel < 0 || address.channel == channel)
            send(self, event->time, CONTROL_CHANGE | channel, ALL_SOUND_OFF, 0);
}

void notes_take(Instance *self, const clap_process_t *block, const clap_event_header_t *event)
{
    if (event->type == CLAP_EVENT_NOTE_ON) {
        start_note(self, block, (const clap_event_note_t *)event);
    } else if (event->type == CLAP_EVENT_NOTE_OFF) {
        const clap_event_note_t *note = (const clap_event_note_t *)event;
        for_each_addressed(self, event, (Address){note->note_id, note->channel, note->key, false}, end_note);
    } else if (event->type == CLAP_EVENT_NOTE_CHOKE) {
        const clap_event_note_t *note = (const clap_event_note_t *)event;
        choke(self, event, (Address){note->note_id, note->channel, note->key, true});
    } else if (event->type == CLAP_EVENT_NOTE_EXPRESSION) {
        const clap_event_note_expression_t *note = (const clap_event_note_expression_t *)event;
        for_each_addressed(self, event, (Address){note->note_id, note->channel, note->key, false}, express);
    } else if (event->type == CLAP_EVENT_MIDI) {
        take_midi(self, (const clap_event_midi_t *)event);
    } else if (event->type == CLAP_EVENT_MIDI_SYSEX) {
        const clap_event_midi_sysex_t *sysex = (const clap_event_midi_sysex_t *)event;
        plugin_midi(self->plugin, event->time, sysex->buffer, sysex->size);
    }
}
