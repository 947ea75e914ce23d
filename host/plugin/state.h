// What a project stores of a plugin. Both functions touch only memory. In the terms of base/bytes.h:
//
//     "TAUTWAVE"; the version, 1; the preset's number in CLAP's menu
//     a count of parameters, 0 in LV2, and a float for each
//     the bytes of tw_preset_pack(), as a run
//     the events that set zones, registered parameters and tunings, three bytes each, as a run
//     the CRC-32 of all before
//
// Every version begins with the same three fields, and every release opens every earlier version;
// tests/plugins/version-1.state holds it to that. LV2 stores it as an atom:Chunk under urn:tautwave:state.
#pragma once

#include "base/bytes.h"
#include "host/plugin/parameters.h"
#include "tautwave.h"

typedef struct State {
    TwPreset *preset;
    uint32_t number;  // The preset's place in the host's menu; 0 if it has none.
    int n_values;     // 0 where the host stores the parameters itself.
    float values[MOST_PARAMETERS];
    TwBytes declarations;
} State;

// For free(); NULL when memory runs out.
void *state_write(const State *state, size_t *n_bytes);

// The bytes may be anything. On success the caller frees the preset, and the values are within their ranges.
// The declarations point into the bytes. After a failure, `number` is still what stood in its place.
TwStatus state_read(const void *bytes, size_t n_bytes, State *state, TwError *error);
