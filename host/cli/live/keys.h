// The computer keyboard as a piano. It knows nothing of terminals or clocks.
#pragma once

#include "host/cli/live/terminal.h"

typedef struct Keys {
    int lowest_key;  // The C under `a`.
    int velocity;
    bool sustain;
    int knob, n_knobs;                   // The one that `-` and `=` turn, and how many the instrument has.
    float positions[TERMINAL_CONTROLS];  // Of the knobs.
    double pressed_s[TW_KEYS];
    double ends_s[TW_KEYS];  // 0 unless the note is on.
} Keys;

// From middle C at velocity 100.
Keys keys_start(void);

// Whether `input` has room for what one more character may add.
bool keys_have_room(const TerminalInput *input);

// Adds what a typed character asks for, which may be nothing. Times are positive.
void keys_press(Keys *keys, int character, double now_s, TerminalInput *input);

// Ends the notes whose time is up. `input` is empty.
void keys_release_due(Keys *keys, double now_s, TerminalInput *input);
