// A host for live engines in tests. It keeps what it hears, and its take's events play at their frames.
#pragma once

#include "tests/support/measure.h"

#include <check.h>

typedef struct Player {
    Take take;
    TwInstrument *instrument;
    TwLive *live;
    int latency;
    Sound heard;  // Stereo, with room for the take's seconds.
    size_t now, next_event;
} Player;

Player player_new(Take take, TwLiveConfig config);
void player_free(Player *player);

// One call, at once.
TwStatus player_call(Player *player, size_t n_frames);

// Waits for every reply.
void player_wait(Player *player);

// Up to a frame, in calls of at most `block`, waiting for each so that none is late.
void player_run(Player *player, size_t until, size_t block);

// Fails unless what was heard from a frame on is the take's render, after the latency. A lone channel is
// expected on both sides.
void expect_render(const Player *player, size_t from);

// What every live engine must do, for each of these ways to run one.
void add_promises(Suite *suite, const TwLiveConfig *configs, int n_configs);

// The ring's own arithmetic.
void add_ring_tests(Suite *suite);
