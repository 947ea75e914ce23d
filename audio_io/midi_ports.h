// MIDI inputs of ALSA and JACK, through RtMidi. Every function is [setup], and all are for one thread.
#pragma once

#include "audio_io/midi_stream.h"

enum {
    TW_MAX_MIDI_PORTS = 128,
    TW_MIDI_APIS = 2,
    TW_PORT_NAME = 256,
};

typedef struct TwMidiPort {
    char name[TW_PORT_NAME];
    const char *api;  // "ALSA" or "JACK".
    int api_index;
    bool is_mirror;  // A bridge's copy in JACK of a port that ALSA lists too.
} TwMidiPort;

// All zeros is ready for the first scan.
typedef struct TwMidiPorts {
    struct RtMidiWrapper *clients[TW_MIDI_APIS];
    TwMidiPort ports[TW_MAX_MIDI_PORTS];
    int n_ports;
} TwMidiPorts;

// Lists the ports as they are now. An API that is not running has none.
void tw_midi_ports_scan(TwMidiPorts *ports);

void tw_midi_ports_clear(TwMidiPorts *ports);

typedef struct TwMidiInput TwMidiInput;

// `port` is from the latest scan. NULL if it cannot be opened. The callback runs in the port's own thread.
TwMidiInput *tw_midi_input_open(const TwMidiPort *port, TwMidiCallback *callback, void *user);

// Call it after each scan that still lists the port: JACK lists one a moment before it takes connections,
// and RtMidi does not tell when it was refused.
void tw_midi_input_renew(TwMidiInput *input, const TwMidiPort *port);

// On return the callback has finished for good.
void tw_midi_input_close(TwMidiInput *input);
