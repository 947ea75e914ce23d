// A preset worked out for one rate: a model, a grid and ports for every key, and the order in which bodies
// run. Nothing in it changes while it plays.
#pragma once

#include "engine/physics/exciter.h"

// Bit i is body i.
typedef uint64_t TwBodies;

static inline TwBodies tw_only(int body)
{
    return (TwBodies)1 << body;
}

static inline bool tw_among(TwBodies bodies, int body)
{
    return bodies >> body & 1;
}

// Declares `body` and gives it each member in rising order.
#define TW_EACH_BODY(body, bodies)                                                                           \
    for (int body = -1; (body = tw_next_body(bodies, body)) >= 0;)  // NOLINT(bugprone-macro-parentheses)

static inline int tw_next_body(TwBodies bodies, int after)
{
    const TwBodies later = after + 1 < TW_MAX_BODIES ? bodies >> (after + 1) : 0;
    return later ? after + 1 + __builtin_ctzll(later) : -1;
}

typedef struct TwRoomBody TwRoomBody;

// A body has a copy for each slot, or one that all notes share. A copy has a field for each member of its
// course. Body i is bank i of the plan.
typedef struct TwBody {
    char *name;
    TwBodyType type;
    int n_course, n_copies;
    int n_bridges;  // That its ends ride.
    int stage;
    TwBodies group;                  // Itself and all that two-way links join it to.
    TwBodies downstream;             // All that its motion reaches, itself too.
    int home_key;                    // The key nearest middle C that it plays.
    int first_signal, n_signals;     // n_signals for each field.
    int factors[TW_KEYS], pace;      // Its steps in a frame, and the most of those.
    int first_line, n_line_samples;  // For each field, if its pace is above 1; see kernels/crossing.h.
    bool plays[TW_KEYS];
    int grid[TW_KEYS];
    TwModel models[TW_KEYS];  // A solid's.
    struct TwSolved *solved;  // A sheet's.
    struct TwDrawn *drawn;    // A drawn body's.
    TwRoomBody *room;         // A room's, from tw_attach() on; otherwise NULL.
    TwDials dials;
} TwBody;

// What a pickup at 0 dB gives as 1: metres a second, or a room's own unit of pressure.
static inline double tw_full_scale_read(const TwBody *body)
{
    return body->type == TW_BODY_BAR || body->type == TW_BODY_PLATE || body->type == TW_BODY_ROOM ? 1 : 10;
}

// What an input sample of 1 gives it: newtons, or that unit of pressure a metre away.
static inline double tw_full_scale_drive(const TwBody *body)
{
    return body->type == TW_BODY_ROOM ? 1 : TW_NEWTONS_AT_FULL_SCALE;
}

// Where something touches a body: a port of the key's grid. If knobs move it, the ports on either side are
// stops along its way.
typedef struct TwPlace {
    int body;
    int port[TW_KEYS];
    const TwDial *dial;
    int n_stops[2];  // Before its own port, and after it.
    double step[2];  // Between those, as a fraction of the body.
} TwPlace;

typedef struct TwExciter {
    TwExciterType type;
    int input;  // Its signal, if it is an input.
    bool keys[TW_KEYS];
    TwPlace place;
    TwAction actions[TW_KEYS];
    TwDials dials;
} TwExciter;

typedef struct TwLink {
    TwLinkType type;
    int from, to;                // Bodies.
    TwPlace from_tap, to_drive;  // A feed's. Joints read and push through `to_drive` too,
    TwPlace from_drive;          // and but for bridges through this.
    int first_joint;             // It has one for each slot and each pair of members.
    bool alone, keys[TW_KEYS];   // As in its TwLinkSpec.
    int end;                     // Of a bridge's string.
    float strength[TW_KEYS];     // A feed's newtons for each unit read, or a coupling's stiffness.
    float gap[TW_KEYS], loose_per_newton[TW_KEYS];  // As in a coupling.
    float loads[2][TW_KEYS];                        // Of the sends to either end.
    double gain_db[TW_KEYS];                        // Already in a feed's strength.
    TwDials dials;
} TwLink;

typedef struct TwPickup {
    TwPlace place;
    int n_channels;
    int buses[2];  // For each of them.
    double gain_db[TW_KEYS], pan[TW_KEYS];
    float gains[TW_KEYS][2];  // With the knobs at rest.
    TwDials dials;
} TwPickup;

// An output of the plan: the pickups of one channel whose sound is equally late.
typedef struct TwBus {
    int channel;
    int lag;  // Frames.
} TwBus;

typedef struct TwControl {
    char *name;
    int cc;
    TwBodies bodies;  // Those whose physics it changes, with their groups.
} TwControl;

struct TwInstrument {
    int rate;
    int voices;   // 0 if no body has copies.
    int n_slots;  // The voices, and room for stolen ones to fade.
    int default_key;
    double bend_cents;  // What every body that bends has room for.
    double gain_db, mix;
    float dry_gain;  // With the knobs at rest.

    TwBodies per_note;
    TwBodies keyed;  // Their physics varies along the keyboard.
    TwBodies bending, damped;
    TwBodies gliding;                            // A hard strike raises their pitch.
    TwBodies listening;                          // They have input exciters.
    TwBodies struck[TW_KEYS], reached[TW_KEYS];  // By a note: directly, and in all.
    bool too_high[TW_KEYS];
    TwBodies handled, hi_hats;  // With a damper that no key's rise works, and of those, with a pedal.
    TwBodies chokes[TW_KEYS];
    TwBodies tuned;                 // They have `pitch: key`.
    bool pitched[TW_KEYS];          // It reaches one of them,
    double key_cents[TW_KEYS];      // and gives it this pitch above key 0 at A4 = 440 Hz.
    TwBodies sympathetic[TW_KEYS];  // Copies that ring without being struck,
    bool undamped[TW_KEYS];         // and whether none of those has a damper.
    bool has_sympathy;
    int n_stages;

    int n_channels;  // Of output.
    int latency;     // The longest lag of a bus.
    TwBus buses[2 * TW_MAX_PICKUPS];

    TwBody *bodies;
    TwExciter *exciters;
    TwLink *links;
    TwPickup *pickups;
    int n_bodies, n_exciters, n_links, n_pickups;
    TwControl controls[TW_MAX_CONTROLS];
    int n_controls;
    TwDial *dials;
    int n_dials;
    TwDials master;           // Of `gain` and `mix`.
    TwKnobSet ringing_knobs;  // They change more than the next strike.
    TwKnobSet pressed_knobs;  // They follow aftertouch.
    bool hears_pressure;      // By such a knob, or by an exciter.

    TwError caution;

    TwGrid *grids;
    TwBank *banks;
    float *filters;
    TwPlan plan;  // Without max_frames and capacity, which are an engine's.
};

// The steps of tw_instrument_new(), in order.
TwStatus tw_route(TwInstrument *instrument, const TwPreset *preset, TwError *error);
TwStatus tw_assign_keys(TwInstrument *instrument, const TwPreset *preset, TwError *error);
TwStatus tw_gather_controls(TwInstrument *instrument, const TwPreset *preset, TwError *error);
TwStatus tw_choose_factors(TwInstrument *instrument, const TwPreset *preset, TwError *error);
TwStatus tw_tune_bodies(TwInstrument *instrument, const TwPreset *preset, TwError *error);
TwStatus tw_attach(TwInstrument *instrument, const TwPreset *preset, TwError *error);
TwStatus tw_find_sympathy(TwInstrument *instrument, const TwPreset *preset, TwError *error);
TwStatus tw_lay_crossings(TwInstrument *instrument, const TwPreset *preset, TwError *error);
TwStatus tw_check_headroom(const TwInstrument *instrument, const TwPreset *preset, TwError *error);
void tw_lay_buses(TwInstrument *instrument);
void tw_find_caution(TwInstrument *instrument, const TwPreset *preset);

// Where the first control that moves a part's value, or any if it is TW_N_VALUES, says so.
TwMark tw_target_mark(const TwPreset *preset, TwOwner owner, int part, TwValue value);

// How many stops from its own port the knobs take a place; between two, it is not whole.
double tw_place_stop(const TwPlace *place, const TwTurns *turns);

float tw_dry_gain(const TwInstrument *instrument, const TwTurns *turns);
void tw_pickup_gains(const TwInstrument *instrument, const TwPickup *pickup, int key, const TwTurns *turns,
                     float gains[2]);

// Refuses an index from the library's user that is no body's.
TwStatus tw_check_body(const TwInstrument *instrument, int index, TwError *error);

// `key` if the body plays it, and otherwise the one at which `info` describes it.
int tw_described_key(const TwInstrument *instrument, int body, int key);

// The flagged key nearest middle C, or -1.
int tw_middle_key(const bool keys[TW_KEYS]);

// Whether a link takes the force at a string's end rather than a velocity.
bool tw_link_takes_force(const TwLinkSpec *link, const TwBody *from, int key);

// Whether two ports of a body's grid at a key touch the same point.
bool tw_ports_overlap(const TwInstrument *instrument, int body, int key, int first, int second);

// One copy's cells on the body's largest grid, with or without its fixed points.
int64_t tw_body_cells(const TwInstrument *instrument, int body, bool moving_only);

static inline int tw_field_index(const TwInstrument *instrument, int body, int slot, int member)
{
    const int copy = tw_among(instrument->per_note, body) ? slot : 0;
    return instrument->banks[body].first_field + copy * instrument->bodies[body].n_course + member;
}

static inline int tw_first_signal(const TwInstrument *instrument, int body, int field)
{
    return instrument->bodies[body].first_signal +
           (field - instrument->banks[body].first_field) * instrument->bodies[body].n_signals;
}

// The steps in a second of a body at a key.
static inline int tw_step_rate(const TwInstrument *instrument, int body, int key)
{
    return instrument->rate * instrument->bodies[body].factors[key];
}
