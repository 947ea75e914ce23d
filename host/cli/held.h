// The keys and pedals that a stream of MIDI has left down, so that they can be released when it ends.
#pragma once

#include "host/cli/performance.h"

enum {
    MIDI_NOTE_OFF = 0x80,
    MIDI_NOTE_ON = 0x90,
    MIDI_CONTROL = 0xB0,
    MIDI_PROGRAM = 0xC0,
    MIDI_WHEEL = 0xE0,
    RELEASE_VELOCITY = 64,
    MAX_RELEASES = MIDI_CHANNELS * (TW_KEYS + 3),
};

// All zeros holds nothing.
typedef struct Held {
    bool down[MIDI_CHANNELS][TW_KEYS][2];  // The key, then the pedal, of each number.
} Held;

bool is_note_on(TwEvent event);

// Sustain, sostenuto or soft.
bool is_pedal(int controller);

// Data bytes are below 128. [audio]
void held_follow(Held *held, TwEvent event);

// Lifts one key or pedal and writes its event; false if none is down. [audio]
bool held_release(Held *held, TwEvent *event);
