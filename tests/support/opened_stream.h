// Pa_OpenStream(), for a test that stands in PortAudio's place.
#pragma once

#include <portaudio.h>

// The test defines what it hands out.
extern PaStream *const opened_stream;

// What it was given.
extern PaStreamCallback *callback;
extern void *callback_user;
