// Short pieces that grow from soft to very loud. The caller passes their events to free().
#pragma once

#include "audio_io/midi_file.h"

// A bass, chords and a tune, with the sustain pedal changed at each bar.
TwSong piece_waltz(void);

// On General MIDI's drums, with an open hi-hat, a fill and a crash.
TwSong piece_groove(void);
