#include "audio_io/midi_ports.h"

#include "audio_io/drivers.h"
#include "base/clock.h"

#include <rtmidi_c.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALSA,
    JACK,
    QUEUE_SIZE = 16,  // RtMidi's own, which a callback leaves unused.
    N_RENEWALS = 10,
};

static const double QUIET_S = 0.001;

static const struct {
    enum RtMidiApi id;
    const char *name;
} APIS[TW_MIDI_APIS] = {[ALSA] = {RTMIDI_API_LINUX_ALSA, "ALSA"}, [JACK] = {RTMIDI_API_UNIX_JACK, "JACK"}};

struct TwMidiInput {
    RtMidiInPtr client;
    TwMidiCallback *callback;
    void *user;
    _Atomic uint64_t n_passes;  // Into the callback and out of it.
    int n_renewals;
};

// Asked for an API that it lacks, RtMidi takes another.
static RtMidiInPtr new_client(int api)
{
    RtMidiInPtr client = rtmidi_in_create(APIS[api].id, "tautwave-midi", QUEUE_SIZE);
    if (client->ok && rtmidi_in_get_current_api(client) == APIS[api].id)
        return client;
    rtmidi_in_free(client);
    return NULL;
}

static bool is_bridged(const char *name)
{
    return strstr(name, "a2j:") == name || strstr(name, "Midi-Bridge:") == name;
}

static void scan_api(TwMidiPorts *ports, int api)
{
    RtMidiInPtr client = ports->clients[api];
    client->ok = true;
    const unsigned count = rtmidi_get_port_count(client);
    for (unsigned i = 0; client->ok && i < count && ports->n_ports < TW_MAX_MIDI_PORTS; i++) {
        TwMidiPort *port = &ports->ports[ports->n_ports];
        *port = (TwMidiPort){.api = APIS[api].name, .api_index = api};
        ports->n_ports += rtmidi_get_port_name(client, i, port->name, &(int){TW_PORT_NAME}) > 0;
        port->is_mirror = api == JACK && ports->clients[ALSA] && is_bridged(port->name);
    }
}

void tw_midi_ports_scan(TwMidiPorts *ports)
{
    const int saved = tw_drivers_hush();
    ports->n_ports = 0;
    for (int api = 0; api < TW_MIDI_APIS; api++) {
        if (!ports->clients[api])
            ports->clients[api] = new_client(api);
        if (ports->clients[api])
            scan_api(ports, api);
    }
    tw_drivers_unhush(saved);
}

void tw_midi_ports_clear(TwMidiPorts *ports)
{
    for (int api = 0; api < TW_MIDI_APIS; api++)
        if (ports->clients[api])
            rtmidi_in_free(ports->clients[api]);
    memset(ports, 0, sizeof *ports);
}

// RtMidi's message may be several: ALSA makes four controllers of one registered parameter, and whatever
// comes during an exclusive message is added to it.
static void on_message(double delay_s, const unsigned char *bytes, size_t n_bytes, void *user)
{
    (void)delay_s;
    TwMidiInput *input = user;
    input->n_passes++;
    tw_midi_split(bytes, n_bytes, input->callback, input->user);
    input->n_passes++;
}

// Numbers shift whenever a port comes or goes, so the scan's may by now be another port's.
static bool open_by_name(RtMidiInPtr client, const TwMidiPort *port)
{
    const unsigned count = rtmidi_get_port_count(client);
    for (unsigned i = 0; client->ok && i < count; i++) {
        char name[TW_PORT_NAME] = "";
        rtmidi_get_port_name(client, i, name, &(int){TW_PORT_NAME});
        if (strcmp(name, port->name) == 0) {
            rtmidi_open_port(client, i, "in");
            return client->ok;
        }
    }
    return false;
}

TwMidiInput *tw_midi_input_open(const TwMidiPort *port, TwMidiCallback *callback, void *user)
{
    TwMidiInput *input = malloc(sizeof *input);
    if (!input)
        return NULL;
    const int saved = tw_drivers_hush();
    *input = (TwMidiInput){.client = new_client(port->api_index), .callback = callback, .user = user};
    if (input->client) {
        rtmidi_in_ignore_types(input->client, false, true, true);  // Clocks and active sensing.
        rtmidi_in_set_callback(input->client, on_message, input);
    }
    const bool is_open = input->client && open_by_name(input->client, port);
    tw_drivers_unhush(saved);
    if (is_open)
        return input;
    tw_midi_input_close(input);
    return NULL;
}

void tw_midi_input_renew(TwMidiInput *input, const TwMidiPort *port)
{
    if (port->api_index != JACK || input->n_passes > 0 || input->n_renewals == N_RENEWALS)
        return;
    input->n_renewals++;
    const int saved = tw_drivers_hush();
    open_by_name(input->client, port);
    tw_drivers_unhush(saved);
}

static void await_quiet(const TwMidiInput *input)
{
    for (uint64_t seen = 0; seen != input->n_passes || seen % 2 == 1; tw_clock_sleep(QUIET_S))
        seen = input->n_passes;
}

// RtMidi frees the callback's record before it stops the thread that uses it, so the port is closed first.
// JACK's thread then still hands over the rest of its period's messages.
void tw_midi_input_close(TwMidiInput *input)
{
    if (input->client) {
        rtmidi_close_port(input->client);
        await_quiet(input);
        rtmidi_in_free(input->client);
    }
    free(input);
}
