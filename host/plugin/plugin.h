// Tautwave as a plugin, whatever the format.
//
// [setup] functions may block, and may run beside the audio thread unless they say otherwise. [audio] ones
// never allocate or lock, and only in a bounce do they wait for anything but their own sound.
#pragma once

#include "host/plugin/parameters.h"
#include "tautwave.h"

#include <limits.h>

typedef struct Plugin Plugin;

typedef enum Severity {
    SEVERITY_NOTE,
    SEVERITY_WARNING,
    SEVERITY_ERROR,
} Severity;

// These are called from any thread but the audio thread, with the plugin's lock held. All but `log` may be
// NULL.
typedef struct PluginHost {
    void *context;
    void (*log)(void *context, Severity severity, const char *line);
    void (*relabel)(void *context);  // After each attempt to change the preset.
    // Asks to be activated anew, for more latency, before `relabel`. Without it, the latency grows with the
    // new preset.
    void (*restart)(void *context);
    // For a format that has a menu of presets and leaves it to the state to hold the parameters.
    uint32_t (*number_of)(void *context, const char *source);
} PluginHost;

enum {
    LABEL_TEXT = 128
};

// The preset that a save would store.
typedef struct Label {
    char source[PATH_MAX];  // A file, or the name of a shipped preset.
    char name[LABEL_TEXT];
    char controls[N_CONTROLS][LABEL_TEXT];  // Empty if there is none, or it has not been tuned yet.
    uint32_t number;
} Label;

// It starts with a shipped preset, and does nothing slow. NULL if memory runs out. [setup]
Plugin *plugin_new(PluginKind kind, PluginHost host);

// The next three never run beside the audio thread. [setup]
void plugin_free(Plugin *plugin);
// `period` is the usual length of the host's calls, or their most. False, and logged, if it cannot play.
bool plugin_activate(Plugin *plugin, double rate, uint32_t period);
void plugin_deactivate(Plugin *plugin);

// Changes to a file, or to a shipped preset if `source` has no slash. After a failure, which is logged,
// nothing has changed. [setup]
TwStatus plugin_choose(Plugin *plugin, const char *source, TwError *error);

// The shipped preset that it starts with. [any]
const char *plugin_first_source(PluginKind kind);

// False if the state is of no use here. It is then logged and, unless it is empty, saved back until another
// preset is chosen. [setup]
bool plugin_restore(Plugin *plugin, const void *bytes, size_t n_bytes);

// For free(); NULL when memory runs out. [setup]
void *plugin_save(Plugin *plugin, size_t *n_bytes);

// False if another thread has the label at this moment. [any]
bool plugin_label(Plugin *plugin, Label *label);

// It counts the changes of the label. [any]
unsigned plugin_label_edition(const Plugin *plugin);

// In frames, as of the activation or the last block. [any]
int plugin_latency(const Plugin *plugin);

// [any]
float plugin_value(const Plugin *plugin, int parameter);

// It takes effect at the start of the next block. [any]
void plugin_put_value(Plugin *plugin, int parameter, double value);

// ---- A block: plugin_begin(), what happens in order of time, and plugin_end(). All are [audio]. ----

typedef struct Buffers {
    const float *input[2];  // NULL is silence. They may be the output's.
    float *output[2];       // NULL is left out.
    uint32_t n_frames;
} Buffers;

void plugin_begin(Plugin *plugin, Buffers buffers, bool is_bouncing);

// One whole message, of any kind.
void plugin_midi(Plugin *plugin, uint32_t frame, const uint8_t *bytes, size_t n_bytes);

void plugin_event(Plugin *plugin, TwEvent event);

void plugin_automate(Plugin *plugin, uint32_t frame, int parameter, double value);

void plugin_end(Plugin *plugin);

// As plugin_choose(), but another thread does it. It needs no block, only an active plugin. [audio]
void plugin_ask(Plugin *plugin, const char *source, size_t length);

// Ends all sound at once, and lifts the pedals. Between blocks. [audio]
void plugin_reset(Plugin *plugin, bool is_bouncing);
