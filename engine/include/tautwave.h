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
    TW_MAX_GPUS = 16,
    TW_MAX_CHANNELS = 64,  // Of input, and of output.
    TW_MAX_MODES = 8,
    TW_DECAY_OCTAVES = 8,  // From 125 Hz to 16 kHz.
    TW_KEYS = 128,
    TW_PICTURE_POINTS = 96,  // The most along one axis.
    TW_MAX_MODE_SHAPES = 24,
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

// A shipped preset, whatever files there are. [setup]
TW_API TwStatus tw_preset_load_shipped(const char *name, TwPreset **preset, TwError *error);

// The preset's text and settings with all that it takes from files, as bytes that every later release opens
// on any machine. The caller passes them to free(). NULL when memory runs out. [setup]
TW_API void *tw_preset_pack(const TwPreset *preset, size_t *n_bytes);

// Reads such bytes, which may be damaged. It opens no file and loads no module. [setup]
TW_API TwStatus tw_preset_unpack(const void *bytes, size_t n_bytes, TwPreset **preset, TwError *error);

// Takes NULL too, as does every other free. [setup]
TW_API void tw_preset_free(TwPreset *preset);

// Never NULL; they live as long as the preset. [any]
TW_API const char *tw_preset_name(const TwPreset *preset);
TW_API const char *tw_preset_description(const TwPreset *preset);

// What is known of a preset without tuning it.
typedef struct TwPresetInfo {
    const char *origin;  // Its file, or its name if it is shipped. Lives as long as the preset.
    bool takes_notes;    // It has an exciter that is not an `input`,
    bool takes_input;    // and one that is.
} TwPresetInfo;

// [any]
TW_API TwPresetInfo tw_preset_info(const TwPreset *preset);

// The preset as JSON with its defaults filled in, which loads again as the same preset. The caller passes it
// to free(). NULL when memory runs out. [setup]
TW_API char *tw_preset_json(const TwPreset *preset);

// The name of a shipped preset, in alphabetical order; NULL past the last. [any]
TW_API const char *tw_shipped_preset(size_t index);

// What `material` may name.
typedef struct TwSolidMaterial {
    const char *name;
    double youngs_modulus, density, poisson;
    double youngs_modulus_across, shear_modulus;  // 0 unless it has a grain.
} TwSolidMaterial;

// What a room's `absorption` may name.
typedef struct TwSurfaceMaterial {
    const char *name, *description;
    const double *absorption;  // At random incidence, by octaves from 125 Hz. The last repeats.
    int n_octaves;
} TwSurfaceMaterial;

// The name is NULL past the last. What they point to lasts for ever. [any]
TW_API TwSolidMaterial tw_solid_material(size_t index);
TW_API TwSurfaceMaterial tw_surface_material(size_t index);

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
    // One line for the user if the preset is unlikely to sound as meant, as "file:line:column: path: ...";
    // otherwise empty. Lives as long as the instrument.
    const char *caution;
    int latency_frames;  // By which all of its output is late, the dry signal too. 0 without rooms.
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
    int oversample, most_oversample;  // Its steps in a frame, and the most on any key.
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

// The same at once, with no modes. [any]
TW_API TwStatus tw_instrument_grid(const TwInstrument *instrument, int index, TwBodyInfo *info,
                                   TwError *error);

// Whether a note at this key sets the body moving, by an exciter or through links. [any]
TW_API bool tw_instrument_reaches(const TwInstrument *instrument, int key, int body);

// What a room adds to its TwBodyInfo.
typedef struct TwRoomInfo {
    int rate;            // Of its own steps. 0 if the body is no room.
    int latency_frames;  // By which it delays what passes through it, beyond the sound's own way.
    uint64_t air_cells;
    double volume_m3, area_m2;
    double decay_s[TW_DECAY_OCTAVES];  // To fall 60 dB, by Eyring's formula. INFINITY without loss.
    double ringing_s;                  // From an impulse until it has died away, and may sleep.
    uint64_t cpu_bytes, gpu_bytes;
    // Expected for a second of sound on one CPU core, and on an H100. A model: nothing is timed.
    double core_seconds, gpu_seconds;
    bool has_heads;  // Air links lay solids in it, so it cannot have a rate of its own.
} TwRoomInfo;

// All zeros unless body `index` is a room. [any]
TW_API TwRoomInfo tw_instrument_room(const TwInstrument *instrument, int index);

// What a key plays, before any transposition or tuning message.
typedef struct TwKeyInfo {
    uint64_t bodies;  // A bit for each body that it sets moving; 0 if its notes are skipped.
    double pitch_hz;  // What it gives `pitch: key`; 0 if it reaches no such body, as on a drum kit.
    bool has_copies;  // Some of those bodies are its own copies.
} TwKeyInfo;

// [any]
TW_API TwKeyInfo tw_instrument_key(const TwInstrument *instrument, int key);

// One of the preset's knobs.
typedef struct TwControlInfo {
    const char *name;  // Lives as long as the instrument. NULL past the last control.
    int cc;            // The MIDI controller that moves it, on any channel; -1 if none does.
} TwControlInfo;

// [any]
TW_API TwControlInfo tw_instrument_control(const TwInstrument *instrument, int index);

// ---- Engines ----

typedef struct TwEngine TwEngine;

typedef enum TwBackendKind {
    TW_BACKEND_AUTO,  // By the instrument, the workload, and the cores and GPU there are; never by timing.
    TW_BACKEND_CPU,
    TW_BACKEND_CUDA,
    TW_BACKEND_REFERENCE,  // The same scheme and weights, scalar, in double precision.
} TwBackendKind;

// GPUs by CUDA's numbers. One may repeat.
typedef struct TwGpus {
    int count;
    int devices[TW_MAX_GPUS];
} TwGpus;

// The processes of an MPI job; see tw_ranks_join().
typedef struct TwRanks TwRanks;

// How much one key is played.
typedef struct TwKeyUse {
    int notes;
    int channels;   // That play it.
    double held_s;  // By all of its notes together.
} TwKeyUse;

// What the host knows of the work ahead, so that TW_BACKEND_AUTO can take what will finish first. Without a
// length, that takes a GPU only where one core could not keep up with real time.
typedef struct TwWorkload {
    double seconds;  // Of playing; 0 if that is not known.
    bool rings_out;  // The engine then runs on until it is silent.
    const TwKeyUse
        *keys;  // TW_KEYS of them, read only while the engine is made. NULL is a quarter of the voices.
} TwWorkload;

// All zeros is a working configuration.
typedef struct TwEngineConfig {
    TwBackendKind backend;
    int block;    // The most frames that the back end computes at once; 0 is 512. It changes no sample.
    int threads;  // CPU threads, the caller's included; 0 chooses. It changes no sample.
    // Channels of input. `input` exciters take them in order; one channel feeds all of them, and a lone
    // exciter takes the mean.
    int n_input_channels;
    const char *instruction_set;  // One of tw_instruction_set(); NULL is the fastest.
    // The largest membrane, plate or room is split into a slab for each, which changes no sample. With none,
    // it is split only if no GPU can hold the instrument. Naming any asks for the CUDA back end.
    TwGpus gpus;
    TwRanks *ranks;  // If not NULL, the slabs are one for each rank instead. Not for live engines.
    TwWorkload workload;
} TwEngineConfig;

typedef struct TwEngineInfo {
    TwBackendKind backend;  // Never TW_BACKEND_AUTO.
    const char *hardware;   // The GPU's name, or the instruction set. Lives as long as the engine.
    const char *reason;     // Why `auto` chose it; empty otherwise. Lives as long as the engine.
    int threads;
    int slabs;  // 1 if no body is split.
    // One line on how a body is split, or why none is although that was asked for; otherwise empty. Lives as
    // long as the engine.
    const char *split;
} TwEngineInfo;

// A MIDI channel message.
typedef struct TwEvent {
    uint32_t frame;  // From the start of the call that takes it.
    uint8_t status, data1, data2;
} TwEvent;

// The event that moves control `index` to a position from 0 to 1. Its status is 0x70 + index, which MIDI does
// not use. [any]
TW_API TwEvent tw_control_event(uint32_t frame, int index, float position);

// The two events that bend one held note by up to 40 semitones, on top of its channel's wheel, until its key
// is struck again. Their statuses are 0x30 and 0x40 plus the channel, which MIDI does not use. [any]
TW_API void tw_note_bend_events(uint32_t frame, int channel, int key, double semitones, TwEvent events[2]);

// The event that lifts a key and fades its note out in 10 ms, despite any pedal. A shared body rings on for
// the other notes that reach it. Its status is 0x20 plus the channel, which MIDI does not use. [any]
TW_API TwEvent tw_note_choke_event(uint32_t frame, int channel, int key);

enum {
    TW_MAX_SYSEX_BYTES = 520,  // No tuning message is longer.
    TW_MAX_SYSEX_EVENTS = 257,
    TW_MAX_TUNING_EVENTS = 33400,
};

// Turns one system-exclusive message, with or without its F0 and F7, into events at `frame`, to be played
// together and in order. `events` has room for TW_MAX_SYSEX_EVENTS. Returns how many it wrote: none unless it
// is a whole message of the MIDI Tuning Standard, or a master tuning. Their statuses are from 0x50 to 0x6F,
// which MIDI does not use. [any]
TW_API size_t tw_sysex_events(uint32_t frame, const uint8_t *bytes, size_t n_bytes, TwEvent *events);

// What such events have said, for a host that carries it from one engine to the next.
typedef struct TwTunings TwTunings;

// NULL when memory runs out. [setup]
TW_API TwTunings *tw_tunings_new(void);

// [setup]
TW_API void tw_tunings_free(TwTunings *tunings);

// Other events are ignored. [audio]
TW_API void tw_tunings_follow(TwTunings *tunings, TwEvent event);

// Writes the events, all at frame 0, that tune a new engine alike, and returns their number. `events` has
// room for TW_MAX_TUNING_EVENTS. [audio]
TW_API size_t tw_tunings_replay(const TwTunings *tunings, TwEvent *events);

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
    uint64_t silent_since;     // and did so at this frame of the output.
} TwCounters;

// The instruction sets that this processor runs, fastest first and ending in "scalar", the plain loop; NULL
// past the last. [any]
TW_API const char *tw_instruction_set(size_t index);

// It has none if there is no GPU, driver or CUDA module. [setup]
TW_API TwGpus tw_gpus_present(void);

// TW_NO_MEMORY if a huge box-shaped room could have no engine. It spares the time and memory of making the
// instrument first; TW_OK promises nothing. [setup]
TW_API TwStatus tw_preset_check_memory(const TwPreset *preset, int rate, const TwEngineConfig *config,
                                       TwError *error);

// The instrument must outlive the engine. [setup]
TW_API TwStatus tw_engine_new(const TwInstrument *instrument, const TwEngineConfig *config, TwEngine **engine,
                              TwError *error);

// [setup]
TW_API void tw_engine_free(TwEngine *engine);

// [any]
TW_API TwEngineInfo tw_engine_info(const TwEngine *engine);

// Computes the next n_frames, which may be any number, and waits for them. Events are in order of `frame`,
// which is below n_frames (or 0). `input` and `output` are interleaved and do not overlap. NULL input is
// silence, non-finite samples count as 0, and others are limited to a million either way. Time 0 is at
// the instrument's latency_frames, which is frame 0 unless it has a room. After a failure the output is
// silence. [audio]
TW_API TwStatus tw_engine_render(TwEngine *engine, const TwEvent *events, size_t n_events, const float *input,
                                 float *output, size_t n_frames, TwError *error);

// [audio]
TW_API TwCounters tw_engine_counters(const TwEngine *engine);

// For benchmarks on the CUDA back end: the cell updates a second that one plain kernel launch per step
// reaches on the bodies sounding now, measured for about `seconds`. It changes no sample. [setup]
TW_API TwStatus tw_engine_time_plain_launches(TwEngine *engine, double seconds, double *cells_per_second,
                                              TwError *error);

// ---- Pictures of fields and modes ----

// The caller's memory for a picture of any size, which covers a body's box. Points are the middles of pixels,
// by rows from y = 0, and NaN off the body. A string or bar needs only one row.
typedef struct TwImage {
    int width, height;
    float *points;
} TwImage;

// What an image covers.
typedef struct TwFrame {
    int key;           // -1 if the body is the same on every key.
    double size_m[2];  // The second is 0 for a string or bar.
    double plane_m;    // Of a room's level plane, above the bottom of its box.
} TwFrame;

// A key that the body does not play, such as -1, stands for the instrument's default key, here and below. All
// zeros if there is no such body. [any]
TW_API TwFrame tw_instrument_frame(const TwInstrument *instrument, int body, int key);

// From here on, tw_engine_render() keeps the body's field as it leaves it; that of its latest note, if it has
// copies. This changes no sample, but takes time at every block. A body of -1 stops it. [setup]
TW_API TwStatus tw_engine_watch(TwEngine *engine, int body, TwError *error);

// The watched solid's velocity in metres a second, or the pressure on a level plane through a room, where 1
// is full scale. It is interpolated from up to 256 x 256 points, or 1,024 in a row. `frame` may be NULL.
// [setup]
TW_API TwStatus tw_engine_picture(TwEngine *engine, TwImage image, TwFrame *frame, TwError *error);

// The lowest modes of a body on its own, without its links.
typedef struct TwModes TwModes;

// Solves for `count` of them, up to TW_MAX_MODE_SHAPES. A coarse grid may have fewer, and a room has only
// those of its TwBodyInfo. The instrument must outlive them. [setup]
TW_API TwStatus tw_modes_new(const TwInstrument *instrument, int body, int key, int count, TwModes **modes,
                             TwError *error);

// [setup]
TW_API void tw_modes_free(TwModes *modes);

// They rise, and equal ones are repeated. 0 Hz past the last. [any]
TW_API int tw_modes_count(const TwModes *modes);
TW_API double tw_modes_hz(const TwModes *modes, int mode);

// Its shape, with a peak of about 1; a room's is that on its floor. Nothing is written past the last mode.
// [any]
TW_API void tw_modes_picture(const TwModes *modes, int mode, TwImage image);

// ---- Ranks ----
//
// Under mpirun, every rank joins and builds the same instrument. Rank 0 makes an engine with `ranks` in its
// configuration, and uses it as any other; the rest follow. In the end all leave. One thread does all this.

typedef struct TwRank {
    int index, count;
} TwRank;

// What a launcher's environment says, without loading MPI: rank 0 of 1 if there was none. [any]
TW_API TwRank tw_rank_launched(void);

// Loads the MPI module and starts MPI, once in a process. A lone rank needs neither, and gets NULL. After a
// failure the process should exit with a failing status, on which the launcher ends the job. [setup]
TW_API TwStatus tw_ranks_join(TwRanks **ranks, TwError *error);

// Holds and advances this rank's slab, until rank 0 frees its engine or leaves. Whatever fails here fails
// rank 0's call, as does `interrupted`, which may be NULL, once it says yes. This call itself fails only if
// another rank no longer answers. [setup]
TW_API TwStatus tw_ranks_follow(const TwInstrument *instrument, const TwEngineConfig *config,
                                bool (*interrupted)(void), TwError *error);

// Waits for all ranks to leave; rank 0 frees its engine first. If rank 0 makes one meanwhile, that fails with
// `why`, which may be NULL. If a rank no longer answers, MPI ends every process with status 1. [setup]
TW_API void tw_ranks_leave(TwRanks *ranks, const char *why);

// ---- Live engines ----
//
// An engine for an audio callback: it never waits. Work that runs elsewhere, on a GPU or on several threads,
// goes there through a lock-free ring, and its sound comes back a fixed number of frames later. The output is
// stereo, and passes a limiter that does nothing below -1 dBFS.

typedef struct TwLive TwLive;

typedef enum TwLaunch {
    TW_LAUNCH_AUTO,      // Resident, unless the GPU has a display watchdog.
    TW_LAUNCH_RESIDENT,  // A kernel that stays and polls the ring, while no other engine uses the GPU.
    TW_LAUNCH_BUFFER,    // A thread launches a kernel for each buffer.
} TwLaunch;

// All zeros is a working configuration.
typedef struct TwLiveConfig {
    // The CPU with one thread, which 0 means here, runs inline and adds no latency to the instrument's.
    TwEngineConfig engine;
    TwLaunch launch;
    int period;       // The most frames that the host asks for back to back; 0 is the block.
    int min_latency;  // Frames in all, for a host that keeps its latency from one engine to the next.
    // For a bounce: it always has TW_WAIT_FOR_ALL and needs no latency of its own, and 0 threads are as many
    // as tw_engine_new() chooses.
    bool offline;
} TwLiveConfig;

typedef struct TwLiveInfo {
    TwEngineInfo engine;
    TwLaunch launch;     // TW_LAUNCH_AUTO on the CPU.
    int latency_frames;  // From an event, or input, to its sound, with the instrument's. It never changes.
} TwLiveInfo;

typedef struct TwLiveCounters {
    TwCounters engine;
    uint64_t late_blocks;     // Calls whose sound was not ready in time, and was faded out.
    uint64_t limited_frames;  // Turned down by the limiter.
    uint64_t voices_reset;    // Stopped because they were no longer finite.
} TwLiveCounters;

// What one call of tw_live_process() cost.
typedef struct TwBlockTime {
    float request_us;  // Turning its events into requests, in the caller's thread.
    float compute_us;  // The back end's own time; with a resident kernel, by the GPU's clock.
} TwBlockTime;

// A solid's velocity at one moment, or the pressure on a level plane through a room.
typedef struct TwPicture {
    int width, height;  // A string's height is 1. Both are 0 if the body is at rest.
    float aspect;       // The body's width over its height.
    float points[TW_PICTURE_POINTS * TW_PICTURE_POINTS];  // By rows; NaN outside the body.
} TwPicture;

// The instrument must outlive it. It returns ready to play, with its kernel or threads running. [setup]
TW_API TwStatus tw_live_new(const TwInstrument *instrument, const TwLiveConfig *config, TwLive **live,
                            TwError *error);

// Stops its kernel or threads. It waits for the buffer in hand. [setup]
TW_API void tw_live_free(TwLive *live);

// [any]
TW_API TwLiveInfo tw_live_info(const TwLive *live);

// As tw_engine_render(), but it never locks or calls CUDA, nor waits unless it is told to. Sound that is late
// fades out and in again, and shifts nothing. Once the back end has failed, it fades out and returns
// TW_DEVICE_FAILED. [audio]
TW_API TwStatus tw_live_process(TwLive *live, const TwEvent *events, size_t n_events, const float *input,
                                float *stereo, size_t n_frames);

// How long tw_live_process() yields its core for sound that is due and has not come.
typedef enum TwPatience {
    TW_WAIT_NEVER,
    // Until it would be due if calls came at the pace of the audio. For a host whose calls come in bursts, or
    // are longer than the period.
    TW_WAIT_FOR_PACE,
    TW_WAIT_FOR_ALL,  // Until it comes, or the back end has failed.
} TwPatience;

// It starts with TW_WAIT_NEVER. With any other, an engine that runs inline gives times of 0. [audio]
TW_API void tw_live_set_patience(TwLive *live, TwPatience patience);

// A host's own knobs, before the limiter. They glide, unless no frame has been played yet. `gain` is a
// factor, and starts at 1. `mix` starts at 0.5, the preset's own balance; 0 is the input alone, and 1 the
// pickups alone. [audio]
TW_API void tw_live_set_levels(TwLive *live, float gain, float mix);

// Ends every voice at once, and drops the sound that is on its way. Controllers stay. [audio]
TW_API void tw_live_silence(TwLive *live);

// Takes in the replies that have come, and says whether any is still awaited. A host that can afford to wait
// calls it until it says no, and is then never late. [audio]
TW_API bool tw_live_busy(TwLive *live);

// The oldest finished call's time that has not been taken yet; false if there is none. The last 64 are kept.
// [audio]
TW_API bool tw_live_take_time(TwLive *live, TwBlockTime *time);

// [audio]
TW_API TwLiveCounters tw_live_counters(const TwLive *live);

// TW_OK, or why the back end failed. [any]
TW_API TwStatus tw_live_status(const TwLive *live, TwError *error);

// Asks for a picture of a body, of its latest note if it has copies. True if it has written the one asked for
// earlier, which takes a block or two. One thread may call it, beside the audio thread. [any]
TW_API bool tw_live_picture(TwLive *live, int body, TwPicture *picture);

// ---- Ways of ordering a GPU's sub-steps ----

enum {
    TW_SYNC_WAYS = 7
};

typedef struct TwSyncWay {
    const char *name;
    double seconds;   // For the whole buffer: the median of the repeats.
    double error_db;  // The worst run's, against the reference; INFINITY if a sample is not finite.
    bool correct;     // The error is within the report's limit.
} TwSyncWay;

typedef struct TwSyncReport {
    char hardware[256];
    int rate, n_points, n_frames, n_sub_steps;
    double most_error_db;
    TwSyncWay ways[TW_SYNC_WAYS];
} TwSyncReport;

// Computes one buffer of a struck string on the GPU in each way: once to warm up, then from 1 to 1,000 times
// more. A way that is not `correct` is no failure of the call. [setup]
TW_API TwStatus tw_time_sync_ways(int repeats, TwSyncReport *report, TwError *error);

#ifdef __cplusplus
}
#endif

#endif
