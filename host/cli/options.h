// The options of all commands: what they hold, how they are read and how they are described.
#pragma once

#include "audio_io/sound_writer.h"
#include "host/cli/performance.h"
#include "host/common/basics.h"

// Each command has one bit, and each option the bits of the commands that take it.
typedef enum CommandBit {
    RENDER = 1 << 0,
    INFO = 1 << 1,
    LIST_PRESETS = 1 << 2,
    BENCH_SPEED = 1 << 3,
    BENCH_SYNC = 1 << 4,
    LIST_MATERIALS = 1 << 5,
    VIEW = 1 << 6,
    PLAY = 1 << 8,
    LIST_DEVICES = 1 << 9,
    BENCH_LATENCY = 1 << 10,
    BENCH_MAP = 1 << 11,
} CommandBit;

enum {
    MAX_SWEEP = 16,
    MAX_HOST_NAME = 256,
};

// Every text points into the command line.
typedef struct Options {
    const char **arguments;  // The words that are not options.
    size_t n_arguments;
    const char **settings;
    size_t n_settings;
    Note *notes;
    size_t n_notes;
    const char *input, *output;  // NULL if not given.
    int rate;                    // In `play`, 0 if not given, as is engine.block.
    double seconds;              // 0 if not given.
    TwEngineConfig engine;
    int blocks[MAX_SWEEP];  // The list of `bench latency`; engine.block is its first.
    size_t n_blocks;        // 0 if not given.
    TwLaunch launch;
    const char **programs;  // The presets for program changes, after the first.
    size_t n_programs;
    const char *device;       // NULL is the default.
    const char **midi_ports;  // None means all.
    size_t n_midi_ports;
    char osc_host[MAX_HOST_NAME];  // Empty without --osc.
    int osc_port;
    uint16_t midi_channels;  // Bit 0 is channel 1.
    TwSampleFormat format;
    const char *body;       // NULL if not given.
    int n_modes;            // 0 if not given,
    double span_s, from_s;  // as is the first of these; the second is then below 0.
    int max_cells;          // 0 if not given.
    int passes;             // 0 if not given.
    bool quick, json, help;
} Options;

// Reads the words after the command's name. Wrong usage is TW_BAD_ARGUMENT. The options must be cleared in
// the end, even after a failure.
TwStatus options_parse(Options *options, CommandBit command, int n_words, const char *const *words,
                       TwError *error);

void options_clear(Options *options);

void options_print_help(CommandBit command);
