// Tautwave: sound from the wave equation.
//
//     preset (text)  ->  instrument (grids and weights at one rate)  ->  engine (fields, voices, a back end)
//
// Each comment ends with who may call: [setup] may allocate and block, [audio] does not allocate, [any] is
// safe from any thread. One engine is used by one thread at a time. The library never prints or exits.
#ifndef TAUTWAVE_H
#define TAUTWAVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TW_API __attribute__((visibility("default")))

enum {
    TW_MIN_RATE = 8000,
    TW_MAX_RATE = 192000,
    TW_MAX_BLOCK = 4096,
    TW_MAX_THREADS = 256,
    TW_MAX_CHANNELS = 64,  // Of input, and of output.
    TW_MAX_MODES = 8,
    TW_KEYS = 128,
};

typedef enum TwStatus {
    TW_OK,
    TW_BAD_ARGUMENT,
    TW_BAD_PRESET,
    TW_BAD_FILE,
    TW_NO_MEMORY,
    TW_NO_DEVICE,
    TW_DEVICE_FAILED,
} TwStatus;

// Why a call failed: one line that a user can act on. Every `error` argument may be NULL.
typedef struct TwError {
    char message[1024];
} TwError;

// "major.minor.patch". [any]
TW_API const char *tw_version(void);

// ---- Presets ----

typedef struct TwPreset TwPreset;

// Reads the file `source` or, if there is none, the shipped preset of that name. Each setting is
// "PATH=VALUE" with VALUE in YAML: it replaces or adds a value, and `null` removes one. [setup]
TW_API TwStatus tw_preset_load(const char *source, const char *const *settings, size_t n_settings,
                               TwPreset **preset, TwError *error);

// The same from memory. `origin` names the text in messages. [setup]
TW_API TwStatus tw_preset_parse(const char *text, size_t n_bytes, const char *origin,
                                const char *const *settings, size_t n_settings, TwPreset **preset,
                                TwError *error);

// Takes NULL too, as does every other free. [setup]
TW_API void tw_preset_free(TwPreset *preset);

// Never NULL; they live as long as the preset. [any]
TW_API const char *tw_preset_name(const TwPreset *preset);
TW_API const char *tw_preset_description(const TwPreset *preset);

// The preset as JSON with its defaults filled in, which loads again as the same preset. The caller passes it
// to free(). NULL when memory runs out. [setup]
TW_API char *tw_preset_json(const TwPreset *preset);

// The name of a shipped preset, in alphabetical order; NULL past the last. [any]
TW_API const char *tw_shipped_preset(size_t index);

// The MIDI key written as "60", "C4", "f#2" or "Bb3"; -1 if the text is none. [any]
TW_API int tw_key_parse(const char *text);

// ---- Instruments ----

typedef struct TwInstrument TwInstrument;

typedef struct TwInstrumentInfo {
    int rate;
    int n_bodies;
    int n_outputs;
    int n_inputs;           // `input` exciters.
    int voices;             // The most notes that sound at once; 0 if no body is copied for each note.
    int default_key;        // C4, or the nearest key that sounds; -1 if none does.
    uint64_t memory_bytes;  // Fields and tables with every voice sounding, in single precision.
} TwInstrumentInfo;

// A body as it is simulated. One that follows the keys is described at the instrument's default key.
typedef struct TwBodyInfo {
    const char *name;  // Lives as long as the instrument.
    const char *type;
    const char *placement;  // Where a GPU keeps it: "warp", "block" or "tiles".
    int stage;              // Feeds run from lower stages to higher ones.
    int copies;             // The most that sound at once.
    int n_axes;
    int cells[3];
    double size_m[3];
    double valid_hz;  // Above this, waves travel more than 2% too slowly or not at all.
    int n_modes;
    double modes_hz[TW_MAX_MODES];
} TwBodyInfo;

// Tunes every key and proves it stable, without allocating fields. The preset may be freed afterwards.
// [setup]
TW_API TwStatus tw_instrument_new(const TwPreset *preset, int rate, TwInstrument **instrument,
                                  TwError *error);

// After every engine that plays it. [setup]
TW_API void tw_instrument_free(TwInstrument *instrument);

// [any]
TW_API TwInstrumentInfo tw_instrument_info(const TwInstrument *instrument);

// `index` is below n_bodies. Solves for the lowest modes. [setup]
TW_API TwStatus tw_instrument_body(const TwInstrument *instrument, int index, TwBodyInfo *info,
                                   TwError *error);

// ---- Engines ----

typedef struct TwEngine TwEngine;

typedef enum TwBackendKind {
    TW_BACKEND_AUTO,  // By the instrument's size and whether there is a GPU; never by timing.
    TW_BACKEND_CPU,
    TW_BACKEND_CUDA,
    TW_BACKEND_REFERENCE,  // The same scheme and weights, scalar, in double precision.
} TwBackendKind;

// All zeros is a working configuration.
typedef struct TwEngineConfig {
    TwBackendKind backend;
    int block;    // The most frames that the back end computes at once; 0 is 512. It changes no sample.
    int threads;  // CPU threads, the caller's included; 0 chooses. It changes no sample.
    // Channels of input. `input` exciters take them in order; one channel feeds all of them, and a lone
    // exciter takes the mean.
    int n_input_channels;
    const char *instruction_set;  // One of tw_instruction_set(); NULL is the fastest.
} TwEngineConfig;

typedef struct TwEngineInfo {
    TwBackendKind backend;  // Never TW_BACKEND_AUTO.
    const char *hardware;   // The GPU's name, or the instruction set. Lives as long as the engine.
    const char *reason;     // Why `auto` chose it; empty otherwise. Lives as long as the engine.
    int threads;
} TwEngineInfo;

// A MIDI channel message.
typedef struct TwEvent {
    uint32_t frame;  // From the start of the call that takes it.
    uint8_t status, data1, data2;
} TwEvent;

// Totals since the engine was made.
typedef struct TwCounters {
    uint64_t frames;
    uint64_t notes;            // Note-ons received.
    uint64_t notes_not_taken;  // Skipped: no exciter takes the key.
    uint64_t notes_too_high;   // Skipped: the body cannot reach the pitch at this rate.
    uint64_t voices_stolen;    // Faded out to make room for a note.
    uint64_t bends_clamped;    // Bends wider than the preset's `bend_range`.
    uint64_t cell_updates;     // Moving cells really advanced, without halos and padding.
    uint64_t kernel_launches;  // On a GPU.
    int sounding_voices;       // Now.
    bool silent;               // Everything has died away,
    uint64_t silent_since;     // and did so at this frame.
} TwCounters;

// The instruction sets that this processor runs, fastest first and ending in "scalar", the plain loop; NULL
// past the last. [any]
TW_API const char *tw_instruction_set(size_t index);

// The instrument must outlive the engine. [setup]
TW_API TwStatus tw_engine_new(const TwInstrument *instrument, const TwEngineConfig *config, TwEngine **engine,
                              TwError *error);

// [setup]
TW_API void tw_engine_free(TwEngine *engine);

// [any]
TW_API TwEngineInfo tw_engine_info(const TwEngine *engine);

// Computes the next n_frames, which may be any number, and waits for them. Events are in order of `frame`,
// which is below n_frames (or 0). `input` and `output` are interleaved; NULL input is silence, and non-finite
// samples count as 0. There is no delay: frame 0 is time 0. After a failure the output is silence. [audio]
TW_API TwStatus tw_engine_render(TwEngine *engine, const TwEvent *events, size_t n_events, const float *input,
                                 float *output, size_t n_frames, TwError *error);

// [audio]
TW_API TwCounters tw_engine_counters(const TwEngine *engine);

// For benchmarks on the CUDA back end: the cell updates a second that one plain kernel launch per step
// reaches on the bodies sounding now, measured for about `seconds`. It changes no sample. [setup]
TW_API TwStatus tw_engine_time_plain_launches(TwEngine *engine, double seconds, double *cells_per_second,
                                              TwError *error);

#ifdef __cplusplus
}
#endif

#endif
