// One note's copies of the bodies that have copies, or one shared body.
#pragma once

#include "engine/instrument/instrument.h"
#include "engine/physics/easing.h"
#include "engine/physics/glide.h"
#include "engine/physics/pumping.h"
#include "engine/physics/tuning.h"

// Strikes go by a knob's aim. Weights take `now` for the whole of a tick, and gains reach it at the end.
typedef struct TwKnobs {
    TwTurns aim, ahead, now, before;
    TwKnobSet gliding;
    TwKnobSet turned;  // Away from rest, now or before.
    float dry[2];      // The dry signal's gain before, and now.
} TwKnobs;

// A gain on its way, in absolute time.
typedef struct TwGlide {
    float from, to;
    int64_t start;
    int frames;
} TwGlide;

#define TW_WHILE_HELD INT64_MAX  // The end of a bow's gesture, until it is lifted.

// One firing of an exciter. It is over from `end` on.
typedef struct TwGesture {
    int64_t start, end;
    int exciter, port;
    double at[2];
    TwContact contact;
    TwPluck pluck;
    TwTouch touch;  // With `gain`, what a bow goes on from.
    double gain;
} TwGesture;

// The pitch wheel as one voice has seen it, in cents.
typedef struct TwWheel {
    double at, turned_from;  // Now, and where it last changed direction.
    double eased;            // What the voice's pitch heads for.
    int64_t turned_at;
    int quick_turns;  // In a row.
} TwWheel;

// What a note's own messages last said while its key was down.
typedef struct TwExpression {
    double cents;     // Of its channel.
    double pressure;  // From 0 to 1: key or channel aftertouch, whichever came last.
    TwTurns turns;    // Added to the knobs.
    int half_cents;   // Its own bend; see tw_note_bend_events().
} TwExpression;

// A tick reads only the first cache line of a voice that merely rings on, and a request the next two.
typedef struct TwVoice {
    _Alignas(64) TwBodies bodies;  // None while it sleeps.
    int64_t busy_until;            // The end of its last gesture.
    int64_t gone_at;               // The end of its fade; 0 if it is not fading.
    int64_t struck_at;
    double loudness_db;  // Above the level at which it sleeps, by theory.
    double fall_db;      // In each frame.
    int channel;         // TW_NONE for a shared body that no note has reached.
    bool held, latched;  // By its key, and by the sostenuto pedal.
    bool unstruck;       // It only rings in sympathy.
    bool disowned;       // Its last note has been silenced.
    bool fresh;          // Its fields have not run since it woke.
    bool settled;        // Its pitch has arrived, and stays until the next event.
    bool easing;         // Some field has eased weights in this tick.
    bool leading;        // This is the first frame of such a tick.
    bool has_knobs;      // Of its own, in place of the player's.

    int64_t since;  // Its past up to here is in the request.
    int slot;
    int written_key;  // As in the note-on,
    int note;         // after the channel's transposition,
    int key;          // and the key that carries its tuned pitch,
    double retuning;  // which lies this many cents higher.
    TwGlide level;    // The channel's volume and the fade together.
    TwGlide fade;
    TwGesture *gestures;  // With room for TW_MAX_STRIKES.
    int n_gestures;

    int64_t woke_at;
    double cents, damping;
    TwBodies choked;
    double closure;  // Of the hi-hat pedal, from 0 to 1.
    TwWheel wheel;
    TwExpression expression;
    TwKnobs knobs;
} TwVoice;

// What one field is tuned to.
typedef struct TwSetting {
    float retune;          // For its next span.
    TwWeights rest, lead;  // As they are played, with the easing.
    TwWeights weights;
    TwPumping pumping;
    TwSwaying swaying;
    TwEasing easing;
    int64_t pumped_at, swayed_at, eased_at;
} TwSetting;

// What a body is tuned to at one key with no bend, damper or knob, which is how most notes begin.
typedef struct TwRepose {
    bool known;
    double fall_db;
    TwWeights weights[TW_MAX_COURSE];
} TwRepose;

// What stretches one copy of a nonlinear body.
typedef struct TwStrain {
    TwEnergy energy;
    double cents;       // That it is tuned up by.
    int64_t let_go_at;  // Its energy decays from here on.
} TwStrain;

// As a request that starts at `time` carries it.
static inline TwRamp tw_glide_ramp(TwGlide glide, int64_t time, float gain)
{
    if (time > glide.start + glide.frames || glide.from == glide.to)
        return (TwRamp){glide.to * gain, glide.to * gain, 0, 0};
    return (TwRamp){glide.from * gain, glide.to * gain, 1 / (float)glide.frames, (int)(glide.start - time)};
}

static inline TwGlide tw_steady(float gain)
{
    return (TwGlide){gain, gain, 0, 1};
}
