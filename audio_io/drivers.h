// Defences against the system's audio and MIDI libraries, which print as they probe and wait for ever on a
// server that has died. Both act on the whole process: they are for a program, not a plugin.
#pragma once

#include <stdbool.h>

// Sends standard error nowhere until tw_drivers_unhush(), which takes the result. ALSA's and JACK's own
// messages stay off for good. [setup, in the thread that prints]
int tw_drivers_hush(void);
void tw_drivers_unhush(int saved);

// Calls `close` in another thread and waits for a moment. If that was not enough, it returns false and
// abandons the thread, which may still use `object`. [setup]
bool tw_drivers_close(void *(*close)(void *), void *object);
