// Cutting MIDI 1.0's bytes, as a cable carries them, into messages.
#pragma once

#include "tautwave.h"

// Takes a channel message or a system-exclusive one. The first has its data bytes below 128, and is filled up
// with zeros to three bytes. The second lacks the status that ends it, which may be any. [audio]
typedef void TwMidiCallback(void *user, const uint8_t *bytes, size_t n_bytes);

// Leaves out messages that are unfinished, those of the system, and exclusive ones that are too long to be
// tunings. [audio]
void tw_midi_split(const uint8_t *bytes, size_t n_bytes, TwMidiCallback *callback, void *user);
