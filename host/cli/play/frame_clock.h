// Which frame a live event belongs to, from the time of its arrival.
//
// Callbacks come late by varying amounts, and never early, so the device's true rhythm is the lower envelope
// of (time of a call) - (its last frame). By that map, what arrives during one period falls at the same place
// in the next: events keep their spacing and are all one period late.
#pragma once

#include <stdint.h>

typedef struct FrameClock {
    double rate;
    double lag;    // The envelope, in frames.
    double least;  // The lowest lag of the current window.
    uint64_t window_end;
} FrameClock;

FrameClock frame_clock(int rate);

// A callback that began at now_s is computing up to end_frame. One that is over `slack` frames behind the
// envelope has missed the device, whose rhythm begins anew. [audio]
void frame_clock_observe(FrameClock *clock, double now_s, uint64_t end_frame, int slack);

// After the first observation. [audio]
double frame_clock_frame(const FrameClock *clock, double time_s);
