// Keeps the wanted MIDI ports connected to the inbox as they come and go. For the main thread.
#pragma once

#include "host/cli/live/terminal.h"
#include "host/cli/options.h"
#include "host/cli/play/inbox.h"

typedef struct MidiIn MidiIn;

// Finds the ports that --midi names, and fails if one is not there. It opens none yet. It must be freed even
// after a failure.
TwStatus midi_in_new(const Options *options, Inbox *inbox, MidiIn **midi, TwError *error);

// Opens the wanted ports that have appeared, releases what those that have gone held down, and says so. Call
// it about ten times a second.
void midi_in_tend(MidiIn *midi, Terminal *terminal);

// False if the ports would not close; they may then still use the inbox. Takes NULL too.
bool midi_in_free(MidiIn *midi);
