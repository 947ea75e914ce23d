#include "host/cli/option_values.h"

#include "base/error.h"
#include "host/cli/nearest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_FIELD = 64,
    MAX_INSTRUCTION_SETS = 16,
};

typedef struct Range {
    const char *what;
    double least, most;
    bool whole;
} Range;

static const char *const BACKENDS[] = {[TW_BACKEND_AUTO] = "auto",
                                       [TW_BACKEND_CPU] = "cpu",
                                       [TW_BACKEND_CUDA] = "cuda",
                                       [TW_BACKEND_REFERENCE] = "reference",
                                       NULL};

static const char *const LAUNCHES[] = {
    [TW_LAUNCH_AUTO] = "auto", [TW_LAUNCH_RESIDENT] = "resident", [TW_LAUNCH_BUFFER] = "buffer", NULL};

const char *launch_name(TwLaunch launch)
{
    return LAUNCHES[launch];
}

const char *backend_name(TwBackendKind backend)
{
    return BACKENDS[backend];
}

static TwStatus to_number(const char *text, Range range, double *number, TwError *error)
{
    char *end;
    *number = strtod(text, &end);
    if (end == text || *end || !(*number >= range.least && *number <= range.most) ||
        (range.whole && *number != floor(*number)))
        return TW_FAIL(error, TW_BAD_ARGUMENT, "%s must be a %snumber from %g to %g%s", range.what,
                       range.whole ? "whole " : "", range.least, range.most,
                       strchr(text, ',') ? ", without a comma" : "");
    return TW_OK;
}

static TwStatus to_int(const char *text, const char *what, int least, int most, int *value, TwError *error)
{
    double number;
    const TwStatus status = to_number(text, (Range){what, least, most, true}, &number, error);
    *value = status ? least : (int)number;
    return status;
}

// `names` ends in NULL.
static TwStatus to_choice(const char *text, const char *const *names, int *index, TwError *error)
{
    char allowed[256] = "";
    Nearest nearest = nearest_to(text);
    for (*index = 0; names[*index]; ++*index) {
        if (strcasecmp(text, names[*index]) == 0)
            return TW_OK;
        nearest_consider(&nearest, names[*index]);
        const size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof allowed - used, "%s%s", used ? ", " : "", names[*index]);
    }
    return TW_FAIL(error, TW_BAD_ARGUMENT, "it must be one of %s%s", allowed, nearest.hint);
}

// Copies the text up to the separator and moves past it, or to NULL after the last field. A field too long
// for any valid value becomes "?", which is none.
static void take_field(const char **text, const char *separator, char field[static MAX_FIELD])
{
    const size_t length = strcspn(*text, separator);
    snprintf(field, MAX_FIELD, "%.*s", (int)length, length < MAX_FIELD ? *text : "?");
    *text = (*text)[length] ? *text + length + 1 : NULL;
}

// The next field of a note, if it is there and not empty.
static TwStatus take_note_number(const char **text, Range range, double *number, TwError *error)
{
    char field[MAX_FIELD] = "";
    if (*text)
        take_field(text, ":", field);
    return *field ? to_number(field, range, number, error) : TW_OK;
}

TwStatus read_note(Options *options, const char *text, TwError *error)
{
    char field[MAX_FIELD];
    take_field(&text, ":", field);
    const int key = tw_key_parse(field);
    if (key < 0)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "the key must be 0 to 127, or a name such as C4, f#2 or Bb3");
    Note note = default_note(key);
    double velocity = note.velocity;
    if (take_note_number(&text, (Range){"the velocity", 1, 127, true}, &velocity, error) ||
        take_note_number(&text, (Range){"the start", 0, MAX_SECONDS, false}, &note.start_s, error) ||
        take_note_number(&text, (Range){"the length", 0, MAX_SECONDS, false}, &note.length_s, error))
        return TW_BAD_ARGUMENT;
    if (text)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "a note is KEY[:VELOCITY[:START[:LENGTH]]]");
    note.velocity = (uint8_t)velocity;
    options->notes[options->n_notes++] = note;
    return TW_OK;
}

TwStatus read_midi_channels(Options *options, const char *text, TwError *error)
{
    options->midi_channels = 0;
    while (text) {
        char field[MAX_FIELD];
        take_field(&text, ",", field);
        int channel;
        if (to_int(field, "each channel", 1, MIDI_CHANNELS, &channel, error))
            return TW_BAD_ARGUMENT;
        options->midi_channels |= (uint16_t)(1u << (channel - 1));
    }
    return TW_OK;
}

static TwStatus to_path(const char *text, const char **path, TwError *error)
{
    if (*path)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "only one file may be given, and there is %s already", *path);
    if (strcmp(text, "-") == 0)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "it must name a file");
    *path = text;
    return TW_OK;
}

TwStatus read_output(Options *options, const char *text, TwError *error)
{
    return to_path(text, &options->output, error);
}

TwStatus read_input(Options *options, const char *text, TwError *error)
{
    return to_path(text, &options->input, error);
}

TwStatus read_setting(Options *options, const char *text, TwError *error)
{
    if (text[0] == '=' || !strchr(text, '='))
        return TW_FAIL(error, TW_BAD_ARGUMENT, "a setting is PATH=VALUE, such as bodies.head.decay=3");
    options->settings[options->n_settings++] = text;
    return TW_OK;
}

TwStatus read_rate(Options *options, const char *text, TwError *error)
{
    return to_int(text, "the rate", TW_MIN_RATE, TW_MAX_RATE, &options->rate, error);
}

TwStatus read_block(Options *options, const char *text, TwError *error)
{
    return to_int(text, "the block", MIN_BLOCK, TW_MAX_BLOCK, &options->engine.block, error);
}

TwStatus read_blocks(Options *options, const char *text, TwError *error)
{
    for (options->n_blocks = 0; text; options->n_blocks++) {
        if (options->n_blocks == MAX_SWEEP)
            return TW_FAIL(error, TW_BAD_ARGUMENT, "a sweep has at most %d blocks", MAX_SWEEP);
        char field[MAX_FIELD];
        take_field(&text, ",", field);
        if (read_block(options, field, error))
            return TW_BAD_ARGUMENT;
        options->blocks[options->n_blocks] = options->engine.block;
    }
    options->engine.block = options->blocks[0];
    return TW_OK;
}

TwStatus read_threads(Options *options, const char *text, TwError *error)
{
    return to_int(text, "the count", 1, TW_MAX_THREADS, &options->engine.threads, error);
}

TwStatus read_gpus(Options *options, const char *text, TwError *error)
{
    TwGpus *gpus = &options->engine.gpus;
    for (gpus->count = 0; text; gpus->count++) {
        if (gpus->count == TW_MAX_GPUS)
            return TW_FAIL(error, TW_BAD_ARGUMENT, "there may be up to %d", TW_MAX_GPUS);
        char field[MAX_FIELD];
        take_field(&text, ",", field);
        if (to_int(field, "each GPU", 0, UINT8_MAX, &gpus->devices[gpus->count], error))
            return TW_BAD_ARGUMENT;
    }
    return TW_OK;
}

TwStatus read_seconds(Options *options, const char *text, TwError *error)
{
    if (to_number(text, (Range){"the length", 0, MAX_SECONDS, false}, &options->seconds, error))
        return TW_BAD_ARGUMENT;
    if (options->seconds == 0)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "the length must be above 0");
    return TW_OK;
}

TwStatus read_body(Options *options, const char *text, TwError *error)
{
    (void)error;
    options->body = text;
    return TW_OK;
}

TwStatus read_from(Options *options, const char *text, TwError *error)
{
    return to_number(text, (Range){"the time", 0, MAX_SECONDS, false}, &options->from_s, error);
}

TwStatus read_span(Options *options, const char *text, TwError *error)
{
    return to_number(text, (Range){"the time", 1e-5, MAX_SECONDS, false}, &options->span_s, error);
}

TwStatus read_modes(Options *options, const char *text, TwError *error)
{
    return to_int(text, "the number of modes", 1, TW_MAX_MODE_SHAPES, &options->n_modes, error);
}

TwStatus read_max_cells(Options *options, const char *text, TwError *error)
{
    return to_int(text, "the number of cells", 1, 1000000000, &options->max_cells, error);
}

TwStatus read_passes(Options *options, const char *text, TwError *error)
{
    return to_int(text, "the number of passes", 1, 100, &options->passes, error);
}

TwStatus read_backend(Options *options, const char *text, TwError *error)
{
    int index;
    const TwStatus status = to_choice(text, BACKENDS, &index, error);
    options->engine.backend = (TwBackendKind)index;
    return status;
}

TwStatus read_format(Options *options, const char *text, TwError *error)
{
    int index;
    const TwStatus status =
        to_choice(text, (const char *const[]){"float", "pcm24", "pcm16", NULL}, &index, error);
    options->format = (TwSampleFormat)(TW_SAMPLES_FLOAT + index);
    return status;
}

TwStatus read_instruction_set(Options *options, const char *text, TwError *error)
{
    const char *names[MAX_INSTRUCTION_SETS + 1] = {0};
    for (size_t i = 0; i < MAX_INSTRUCTION_SETS; i++)
        names[i] = tw_instruction_set(i);
    int index;
    const TwStatus status = to_choice(text, names, &index, error);
    options->engine.instruction_set = names[index];
    return status;
}

TwStatus read_launch(Options *options, const char *text, TwError *error)
{
    int index;
    const TwStatus status = to_choice(text, LAUNCHES, &index, error);
    options->launch = (TwLaunch)index;
    return status;
}

TwStatus read_device(Options *options, const char *text, TwError *error)
{
    if (options->device)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "only one device may be given, and there is %s already",
                       options->device);
    options->device = text;
    return TW_OK;
}

TwStatus read_midi_port(Options *options, const char *text, TwError *error)
{
    (void)error;
    options->midi_ports[options->n_midi_ports++] = text;
    return TW_OK;
}

TwStatus read_program(Options *options, const char *text, TwError *error)
{
    if (options->n_programs + 1 == MIDI_PROGRAMS)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "MIDI has only %d programs", MIDI_PROGRAMS);
    options->programs[options->n_programs++] = text;
    return TW_OK;
}

// An IPv6 address may stand in brackets.
TwStatus read_osc(Options *options, const char *text, TwError *error)
{
    const char *colon = strrchr(text, ':');
    const char *host = colon ? text : "127.0.0.1";
    size_t length = colon ? (size_t)(colon - text) : strlen(host);
    if (length >= 2 && host[0] == '[' && host[length - 1] == ']') {
        host++;
        length -= 2;
    }
    if (length == 0 || length >= sizeof options->osc_host)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "an address is PORT or HOST:PORT, such as 0.0.0.0:9000");
    snprintf(options->osc_host, sizeof options->osc_host, "%.*s", (int)length, host);
    return to_int(colon ? colon + 1 : text, "the port", 0, UINT16_MAX, &options->osc_port, error);
}
