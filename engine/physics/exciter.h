// What an exciter does to a body, given how the key was played.
#pragma once

#include "engine/physics/model.h"

#define TW_NEWTONS_AT_FULL_SCALE 10.0  // Of an input sample.

// One exciter at one key.
typedef struct TwAction {
    double force_n;           // Of an impulse, a full-scale input, or a pluck at velocity 127.
    double rise_s, hardness;  // Pluck.
    double mass_kg, stiffness, exponent, speed;  // Mallet, for one member of a course.
} TwAction;

// Both from 0 to 1.
typedef struct TwTouch {
    double velocity, soft_pedal;
} TwTouch;

// A force that rises, then falls to nothing.
typedef struct TwPluck {
    float force_n;
    int rise_frames, fall_frames;
} TwPluck;

TwAction tw_action(const TwExciterSpec *spec, const TwModel *model, int key);
TwMallet tw_action_mallet(const TwAction *action, TwTouch touch, int rate);
TwPluck tw_action_pluck(const TwAction *action, TwTouch touch, int rate);
