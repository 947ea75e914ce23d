#include "host/cli/workloads.h"

// Each body rings for much longer than a measurement, so that its whole field keeps advancing.
#define STRUCK(body, at, pickup_at)                                                                          \
    "format: 1\nvoices: 2048\n"                                                                              \
    "bodies: {body: {" body ", decay: 30, decay_high: 10}}\n"                                                \
    "exciters: {mallet: {type: mallet, body: body, at: " at "}}\n"                                           \
    "pickups: {out: {body: body, at: " pickup_at "}}\n"

#define SURFACE(body) STRUCK(body, "[0.37, 0.29]", "[0.61, 0.77]")

// Cells of 3 mm, which are stable at 48 kHz.
#define MEMBRANE(cells, size) "type: membrane, wave_speed: 100, cells: " #cells ", size: " #size

static const Workload BUILT_IN[] = {
    {.name = "membrane-128", .text = SURFACE(MEMBRANE(128, 0.387))},
    {.name = "plate-256",
     .text = SURFACE(
         "type: plate, material: steel, thickness: 0.5 mm, edges: supported, cells: 256, size: 2.1074")},
    {.name = "strings-256",
     .text = STRUCK("type: string, pitch: key, inharmonicity: 0.0001", "0.125", "0.87"),
     .first_key = 28,
     .n_keys = 64,
     .n_channels = 4},
    {.name = "membrane-1024", .text = SURFACE(MEMBRANE(1024, 3.075)), .needs_gpu = true},
    {.name = "membrane-4096", .text = SURFACE(MEMBRANE(4096, 12.291)), .needs_gpu = true},
    {.name = "membranes-2048",
     .text = SURFACE(MEMBRANE(126, 0.381) ", per_note: true"),
     .n_keys = TW_KEYS,
     .n_channels = MIDI_CHANNELS,
     .needs_gpu = true},
};

Workload standard_workload(size_t index)
{
    const size_t n_built_in = sizeof BUILT_IN / sizeof *BUILT_IN;
    return index < n_built_in ? BUILT_IN[index] : (Workload){.name = tw_shipped_preset(index - n_built_in)};
}

static Note held_note(int channel, int key, double seconds)
{
    Note note = default_note(key);
    note.channel = (uint8_t)channel;
    note.length_s += seconds;
    return note;
}

// A major chord over two octaves round the default key, or that key alone where notes share one body.
static size_t chord(TwInstrumentInfo instrument, double seconds, Note *notes)
{
    static const int STEPS[] = {0, -12, -8, -5, 4, 7};
    const size_t n_steps = instrument.voices > 0 ? sizeof STEPS / sizeof *STEPS : 1;
    size_t n_notes = 0;
    for (size_t i = 0; i < n_steps && instrument.default_key >= 0; i++) {
        const int key = instrument.default_key + STEPS[i];
        if (key >= 0 && key < TW_KEYS)
            notes[n_notes++] = held_note(0, key, seconds);
    }
    return n_notes;
}

size_t workload_notes(const Workload *workload, TwInstrumentInfo instrument, double seconds,
                      Note notes[static MAX_HELD_NOTES])
{
    if (workload->n_keys == 0)
        return chord(instrument, seconds, notes);
    size_t n_notes = 0;
    for (int channel = 0; channel < workload->n_channels; channel++)
        for (int i = 0; i < workload->n_keys; i++)
            notes[n_notes++] = held_note(channel, workload->first_key + i, seconds);
    return n_notes;
}
