// Receives Open Sound Control over UDP, at one address, in a thread of its own.
#pragma once

#include "tautwave.h"

enum {
    TW_OSC_NUMBERS = 4
};

typedef struct TwOscMessage {
    const char *path;  // NULL if the packet is not OSC.
    int n_numbers;     // -1 if the arguments are too many, or not all finite numbers.
    double numbers[TW_OSC_NUMBERS];
    double arrival_s;  // By tw_clock_seconds(). The time tags of bundles are ignored.
} TwOscMessage;

// Called in the server's thread.
typedef void TwOscCallback(void *user, const TwOscMessage *message);

typedef struct TwOscServer TwOscServer;

// Port 0 takes any free one. [setup]
TwStatus tw_osc_server_new(const char *host, int port, TwOscCallback *callback, void *user,
                           TwOscServer **server, TwError *error);

// Takes NULL too. [setup]
void tw_osc_server_free(TwOscServer *server);

// [any]
int tw_osc_server_port(const TwOscServer *server);
