// The CLAP adapter.
#pragma once

#include "base/midi.h"
#include "host/clap/abi.h"
#include "host/clap/menu.h"
#include "host/plugin/plugin.h"

#include <stdatomic.h>

typedef struct Instance {
    clap_plugin_t clap;
    const clap_host_t *host;
    const ClapHostLog *log;
    PluginKind kind;
    Plugin *plugin;
    Menu menu;
    bool is_active;
    uint32_t told_latency;
    atomic_bool is_offline;
    atomic_bool is_label_new, wants_restart;
    atomic_bool has_picked;   // Since the host was last told that the state has changed.
    _Atomic uint32_t number;  // The Preset parameter.
    uint32_t first_number;
    int32_t note_ids[MIDI_CHANNELS][TW_KEYS];
    bool is_held[MIDI_CHANNELS][TW_KEYS];
    bool is_awaited[MIDI_CHANNELS][TW_KEYS];  // The host keeps a voice for it until it is told of its end.
    bool has_lifted;                          // Some key, since the host was last told.
} Instance;

// `descriptor` outlives it. NULL if memory runs out. [instance.c]
const clap_plugin_t *instance_new(const clap_plugin_descriptor_t *descriptor, PluginKind kind,
                                  const clap_host_t *host);

// Takes a note, a note's expression or MIDI, and ignores the rest. [notes.c]
void notes_take(Instance *self, const clap_process_t *block, const clap_event_header_t *event);

// After a block's events: tells the host which of its notes take no more. [notes.c]
void notes_tell_ends(Instance *self, const clap_process_t *block);

// For when all sound has ended. [notes.c]
void notes_lift_all(Instance *self);

// The rest are in params.c.
extern const clap_plugin_params_t params_extension;

// Takes a parameter's value, within a block or outside one, and ignores the rest.
void params_take(Instance *self, const clap_event_header_t *event, bool is_in_block);

// Asks for the main thread, to call params_relabel() there. [any]
void params_outdate(Instance *self);

// Brings the Preset parameter up to date, and has the host read the parameters again. [main thread]
void params_relabel(Instance *self);

extern const ClapDiscovery discovery_factory;  // [discovery.c]
