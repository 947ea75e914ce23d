// The period of a JACK server, which PortAudio does not tell. Every function is [setup].
#pragma once

#include "audio_io/audio_devices.h"

// An idle client of the server.
typedef struct TwJackPeriod TwJackPeriod;

// NULL if the device is not JACK's, or the server takes no client. The other functions take NULL too.
TwJackPeriod *tw_jack_period_open(TwAudioDevice device);

// As it is now, without waiting for the server; 0 for NULL.
int tw_jack_period_frames(TwJackPeriod *client);

void tw_jack_period_close(TwJackPeriod *client);
