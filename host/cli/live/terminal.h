// The display of `play`, and the computer keyboard as a piano. One thread uses it, never the audio thread.
//
//     every 10 ms or so:  terminal_read(), and send its events to the engine
//                         terminal_draw(), which does nothing until a frame is due
#pragma once

#include "tautwave.h"

enum {
    TERMINAL_CONTROLS = 8,
    TERMINAL_MAX_EVENTS = 256,
};

typedef struct Terminal Terminal;

// What is shown. Its pointers need only last for the call.
typedef struct TerminalView {
    const char *title;               // The preset's name.
    const char *setup;               // One line, such as the device, back end, block and latency.
    const TwInstrument *instrument;  // For the names of bodies and controls.
    TwLive *live;                    // For tw_live_picture() alone. NULL shows no picture.
    float peak[2];                   // Left and right since the last call; full scale is 1.
    float load;                      // The longest block time since the last call, over the deadline.
    int voices;                      // Sounding now.
    uint64_t misses, device_xruns;
    double seconds;                     // Played so far.
    float controls[TERMINAL_CONTROLS];  // Positions from 0 to 1. The knob keys move on from these.
} TerminalView;

// What the keys asked for. Events are for now: their `frame` is 0.
typedef struct TerminalInput {
    TwEvent events[TERMINAL_MAX_EVENTS];  // Notes and the sustain pedal on channel 1, and controls.
    size_t n_events;
    int program_step;  // How many presets to move on by, or back if negative.
    bool quit;         // Also when the terminal has gone.
} TerminalInput;

// Takes over the terminal of standard input and standard error; standard output stays free for a report.
// NULL if they are not a terminal that can show a display, or the program is in the background. Ctrl-C still
// raises SIGINT: call catch_interrupts() first. exit() and fatal signals restore the terminal too. There is
// one at a time, and while it is open messages go to terminal_say(), not say().
Terminal *terminal_open(void);

// Restores the terminal and repeats the latest messages on standard error. Takes NULL too.
void terminal_close(Terminal *terminal);

// Restores the terminal, if one is open, before _exit(). Any thread or signal handler may call it.
void terminal_rescue(void);

// Adds to the latest messages. With a NULL terminal it is say().
__attribute__((format(printf, 2, 3))) void terminal_say(Terminal *terminal, const char *format, ...);

// Reads the keys typed so far, without waiting. Terminals report no releases, so a note ends by itself in a
// later call, a moment after its key stops repeating.
void terminal_read(Terminal *terminal, TerminalInput *input);

// Call it as often as convenient: it keeps the peaks, and draws about 25 times a second.
void terminal_draw(Terminal *terminal, const TerminalView *view);
