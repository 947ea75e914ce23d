// The numbers of MIDI 1.0 that the library and its hosts read and write.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    MIDI_CHANNELS = 16,
    MIDI_PROGRAMS = 128,
    PEDAL_DOWN = 64,  // The least value at which a pedal is down.
    MOST_DATA = 127,
    RELEASE_VELOCITY = 64,
};

// The upper half of a status.
enum {
    NOTE_OFF = 0x80,
    NOTE_ON = 0x90,
    KEY_PRESSURE = 0xA0,
    CONTROL_CHANGE = 0xB0,
    PROGRAM_CHANGE = 0xC0,
    CHANNEL_PRESSURE = 0xD0,
    PITCH_WHEEL = 0xE0,
};

// Whole statuses. Those of real time are one byte, and may come amid any other message.
enum {
    SYSTEM_EXCLUSIVE = 0xF0,
    FIRST_REAL_TIME = 0xF8,
};

// Controllers.
enum {
    FOOT = 4,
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

// Of a channel message.
static inline unsigned count_data_bytes(uint8_t status)
{
    return (status & 0xF0) == PROGRAM_CHANGE || (status & 0xF0) == CHANNEL_PRESSURE ? 1 : 2;
}

static inline bool is_note_on(uint8_t status, uint8_t velocity)
{
    return (status & 0xF0) == NOTE_ON && velocity > 0;
}
