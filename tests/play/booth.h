// Everything of `play` but its devices, driven by a test on a clock of its own. Any failure fails the test.
#pragma once

#include "host/cli/play/programs.h"
#include "host/cli/play/stage.h"
#include "host/cli/player.h"
#include "tests/play/files.h"

enum {
    BLOCK = 128,
    PERIOD = 4 * BLOCK,
};

typedef struct Booth {
    char text[512];
    Options options;
    Programs programs;
    Player cues;
    Inbox *inbox;
    Tapes tapes;
    Stage *stage;
    float input;  // Every sample of the device's input.
} Booth;

// Takes the arguments of `play`. What it says goes to said.txt.
Booth *booth_new(const char *arguments);
void booth_free(Booth *booth);

// Sends an event that is due at the start of the next block.
void booth_send(Booth *booth, int source, TwEvent event);

// Moves the control of that name likewise.
void booth_turn(Booth *booth, const char *name, float position);

// The audio thread's work for one block, in which no engine is late.
void booth_block(Booth *booth, float stereo[static 2 * BLOCK]);

// Plays that many blocks, and does the main thread's work after each.
Sound booth_play(Booth *booth, int n_blocks);

// Lets the main thread notice a saved file.
void booth_reload(Booth *booth);

const char *booth_said(void);
