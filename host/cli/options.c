#include "host/cli/options.h"

#include "base/error.h"
#include "host/cli/message.h"
#include "host/cli/nearest.h"
#include "host/cli/tables.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_RATE = 48000,
    DEFAULT_BLOCK = 512,
    OFFLINE = RENDER | VIEW | BENCH_SPEED,
    LIVE = PLAY | BENCH_LATENCY,
    SOUNDING = OFFLINE | LIVE,
    LOADING = SOUNDING | INFO,
    EVERY = LOADING | BENCH_SYNC | BENCH_MAP | LIST_PRESETS | LIST_MATERIALS | LIST_DEVICES,
};

// clang-format off
const Option OPTIONS[] = {
    {"--output", "-o", "FILE", RENDER | PLAY, read_output, 0, "The sound file to write: .wav, .flac or .aiff"},
    {"--output", "-o", "FILE", VIEW, read_output, 0, "The picture to write: .png, or .gif for the field in slow motion"},
    {"--output", "-o", "FILE", BENCH_MAP, read_output, 0, "The chart to write: .png"},
    {"--body", NULL, "NAME", VIEW, read_body, 0, "The body to show (a room, else a surface, that the first note sets moving)"},
    {"--from", NULL, "S", VIEW, read_from, 0, "When the pictures of the field begin (just before the first sound)"},
    {"--span", NULL, "S", VIEW, read_span, 0, "The time that they cover, in even steps (a few crossings of the body)"},
    {"--modes", NULL, "N", VIEW, read_modes, 0, "Draws only the shapes of this many modes, 1 to 24"},
    {"--modes", NULL, "N", INFO, read_modes, 0, "How many modes to list, 1 to 24 (8)"},
    {"--note", NULL, "KEY[:VELOCITY[:START[:LENGTH]]]", SOUNDING, read_note, 0,
     "A note such as 60, C4 or f#2:90:0.5:2; repeatable (velocity 100, start 0 s, length 1 s)"},
    {"--input", NULL, "FILE", SOUNDING, read_input, 0, "Audio for the preset's input exciters, at any rate"},
    {"--set", NULL, "PATH=VALUE", LOADING, read_setting, 0,
     "Replaces or adds a value of the preset, in YAML; null removes it; repeatable"},
    {"--rate", NULL, "HZ", LOADING & ~PLAY, read_rate, 0, "The sample rate, 8000 to 192000 (48000)"},
    {"--rate", NULL, "HZ", PLAY, read_rate, 0, "The sample rate, 8000 to 192000 (the device's)"},
    {"--block", NULL, "FRAMES", OFFLINE, read_block, 0, "Frames computed at once, 16 to 4096 (512)"},
    {"--block", NULL, "FRAMES", PLAY, read_block, 0,
     "Frames computed at once, 16 to 4096 (the smallest from 128 that holds)"},
    {"--block", NULL, "FRAMES[,FRAMES...]", BENCH_LATENCY, read_blocks, 0,
     "Frames computed at once, 16 to 4096; a list sweeps (512)"},
    {"--seconds", NULL, "S", SOUNDING, read_seconds, 0, "The exact length of the sound"},
    {"--backend", NULL, "auto|cpu|cuda|reference", SOUNDING, read_backend, 0, "What computes the sound (auto)"},
    {"--threads", NULL, "N", SOUNDING, read_threads, 0, "CPU threads (chosen for the instrument)"},
    {"--gpus", NULL, "0,1", SOUNDING, read_gpus, 0,
     "The GPUs for the slabs of a large mesh; one may repeat (one, or all if the mesh needs them)"},
    {"--instruction-set", NULL, "NAME", SOUNDING, read_instruction_set, 0,
     "The CPU's vector instructions, or scalar (the fastest that this processor has)"},
    {"--launch", NULL, "resident|buffer", LIVE, read_launch, 0,
     "On a GPU, a kernel that stays or one for each buffer (resident, unless there is a display watchdog)"},
    {"--device", NULL, "NAME", PLAY, read_device, 0, "The audio device, by number or part of its name (the default)"},
    {"--midi", NULL, "NAME", PLAY, read_midi_port, 0,
     "A MIDI port, by number or part of its name, or none; repeatable (all ports)"},
    {"--osc", NULL, "[HOST:]PORT", PLAY, read_osc, 0, "Listens for OSC over UDP, on 127.0.0.1 without a HOST (off)"},
    {"--program", NULL, "PRESET", PLAY, read_program, 0,
     "A further preset, for MIDI programs 2, 3 and so on; repeatable"},
    {"--midi-channels", NULL, "1,10", SOUNDING, read_midi_channels, 0, "The MIDI channels to play, from 1 (all)"},
    {"--format", NULL, "float|pcm24|pcm16", RENDER | PLAY, read_format, 0, "The samples in the file (float; pcm24 for FLAC)"},
    {"--seconds", NULL, "S", BENCH_MAP, read_seconds, 0, "The length of the job by which auto is judged, with its start (endless)"},
    {"--backend", NULL, "auto|cpu|cuda", BENCH_MAP, read_backend, 0, "Times only that back end (auto: both)"},
    {"--threads", NULL, "N", BENCH_MAP, read_threads, 0, "The threads that stand for all cores (one for each)"},
    {"--max-cells", NULL, "N", BENCH_MAP, read_max_cells, 0, "Leaves out sizes with more cells than this"},
    {"--passes", NULL, "N", BENCH_MAP, read_passes, 0, "Goes over the map N times and keeps the shortest times, for a noisy machine (1)"},
    {"--quick", NULL, NULL, BENCH_MAP, NULL, offsetof(Options, quick), "Times each place briefly, and leaves out the largest"},
    {"--json", NULL, NULL, EVERY, NULL, offsetof(Options, json), "Prints the report as one JSON object"},
    {"--help", "-h", NULL, EVERY, NULL, offsetof(Options, help), "Prints this text"},
};
// clang-format on

const Option *const OPTIONS_END = OPTIONS + sizeof OPTIONS / sizeof *OPTIONS;

static bool is_called(const Option *option, const char *name)
{
    return strcmp(name, option->name) == 0 || (option->short_name && strcmp(name, option->short_name) == 0);
}

// The command's own row for that name; failing that, another command's.
static const Option *find_option(const char *name, CommandBit command)
{
    const Option *found = NULL;
    for (const Option *option = OPTIONS; option < OPTIONS_END; option++)
        if (is_called(option, name) && (!found || (option->commands & command)))
            found = option;
    return found;
}

static TwStatus refuse_unknown(const char *name, CommandBit command, TwError *error)
{
    Nearest nearest = nearest_to(name);
    for (const Option *option = OPTIONS; option < OPTIONS_END; option++)
        if (option->commands & command)
            nearest_consider(&nearest, option->name);
    return TW_FAIL(error, TW_BAD_ARGUMENT, "unknown option %s%s", name, nearest.hint);
}

// Reads "--name", "--name=VALUE" or "--name VALUE"; for the last it moves `words` on.
static TwStatus read_option(Options *options, CommandBit command, const char *const **words,
                            const char *const *end, TwError *error)
{
    const char *word = **words;
    const size_t length = strcspn(word, "=");
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    const Option *option = find_option(name, command);
    if (!option)
        return refuse_unknown(name, command, error);
    if (!(option->commands & command))
        return TW_FAIL(error, TW_BAD_ARGUMENT, "%s is not an option of this command", name);

    const char *value = word[length] ? word + length + 1 : NULL;
    if (!option->value && value)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "%s takes no value", name);
    if (!option->value) {
        *(bool *)((char *)options + option->flag) = true;
        return TW_OK;
    }
    if (!value && *words + 1 < end && strncmp((*words)[1], "--", 2) != 0)
        value = *++*words;
    if (!value || !*value)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "%s needs a value: %s", name, option->value);

    TwError cause;
    if (option->read(options, value, &cause))
        return TW_FAIL(error, TW_BAD_ARGUMENT, "%s %s: %s", name, value, cause.message);
    return TW_OK;
}

TwStatus options_parse(Options *options, CommandBit command, int n_words, const char *const *words,
                       TwError *error)
{
    const size_t most = (size_t)n_words + 1;
    *options = (Options){
        .arguments = calloc(most, sizeof *options->arguments),
        .settings = calloc(most, sizeof *options->settings),
        .notes = calloc(most, sizeof *options->notes),
        .programs = calloc(most, sizeof *options->programs),
        .midi_ports = calloc(most, sizeof *options->midi_ports),
        .rate = command == PLAY ? 0 : DEFAULT_RATE,
        .engine.block = command == PLAY ? 0 : DEFAULT_BLOCK,
        .from_s = -1,
        .midi_channels = ALL_MIDI_CHANNELS,
    };
    if (!options->arguments || !options->settings || !options->notes || !options->programs ||
        !options->midi_ports)
        return TW_OUT_OF_MEMORY(error);

    TwStatus status = TW_OK;
    bool options_ended = false;
    for (const char *const *end = words + n_words; !status && !options->help && words < end; words++) {
        if (options_ended || (*words)[0] != '-')
            options->arguments[options->n_arguments++] = *words;
        else if (strcmp(*words, "--") == 0)
            options_ended = true;
        else
            status = read_option(options, command, &words, end, error);
    }
    return status;
}

void options_clear(Options *options)
{
    free(options->arguments);
    free(options->settings);
    free(options->notes);
    free(options->programs);
    free(options->midi_ports);
    *options = (Options){0};
}

void options_print_help(CommandBit command)
{
    for (const Option *option = OPTIONS; option < OPTIONS_END; option++) {
        if (!(option->commands & command))
            continue;
        printf("  ");
        if (option->short_name)
            printf("%s, ", option->short_name);
        printf("%s%s%s\n        %s\n", option->name, option->value ? " " : "",
               option->value ? option->value : "", option->help);
    }
}
