// A preset after reading: every value typed, in SI units and within its range, every name resolved, and every
// constant default filled in. Whether it can be simulated is for the instrument to say.
#pragma once

#include "tautwave.h"

enum {
    TW_MAX_BODIES = 64,
    TW_MAX_EXCITERS = 256,
    TW_MAX_LINKS = 1024,
    TW_MAX_PICKUPS = TW_MAX_CHANNELS,
    TW_MAX_CONTROLS = 8,
    TW_MAX_TARGETS = 256,  // Of one control.
    TW_MAX_COURSE = 8,
    TW_LEAST_NAMED_BAR_CELLS = 3,  // The top keys may be given fewer.
    TW_MAX_VOICES = 8192,
    TW_OCTAVES = 8,  // From 125 Hz to 16 kHz.
    TW_BOX_WALLS = 6,
};

// Where a value was written. One that was left out points at the part that lacks it.
typedef struct TwMark {
    const char *origin;  // The file, or the setting.
    const char *path;    // "bodies.head.decay"
    int line, column;    // From 1; 0 in a setting.
} TwMark;

typedef struct TwCurvePoint {
    int key;
    double value;
} TwCurvePoint;

// A number that may vary along the keyboard.
typedef struct TwCurve {
    const TwCurvePoint *points;  // By rising key. One point is a constant.
    int n_points;                // 0: left out, for the physics to decide.
    bool linear;                 // Otherwise geometric, except where an end is 0.
    bool is_key;                 // Written as `pitch: key`.
    const int *registers;        // If not NULL, the key at which to read it for each key; see TwTuning.
    TwMark mark;
} TwCurve;

// One curve for each axis that was written.
typedef struct TwVector {
    TwCurve axis[3];
    bool metres[3];  // In a position: a coordinate rather than a fraction of the body.
    int n_axes;      // 0: left out.
    TwMark mark;
} TwVector;

typedef enum TwBodyType {
    TW_BODY_STRING,
    TW_BODY_BAR,
    TW_BODY_MEMBRANE,
    TW_BODY_PLATE,
    TW_BODY_ROOM,
} TwBodyType;

static inline bool tw_has_one_axis(TwBodyType type)
{
    return type == TW_BODY_STRING || type == TW_BODY_BAR;
}

typedef enum TwShape {
    TW_SHAPE_RECTANGLE,  // In a room, a box.
    TW_SHAPE_CIRCLE,
    TW_SHAPE_FILE,
} TwShape;

typedef enum TwEdges {
    TW_EDGES_SUPPORTED,
    TW_EDGES_CLAMPED,
    TW_EDGES_FREE,
    TW_EDGES_CLAMPED_FREE,  // A bar's, in that order.
} TwEdges;

// What works a damper.
typedef enum TwDamper {
    TW_DAMPER_KEY,
    TW_DAMPER_HAND,
    TW_DAMPER_FOOT,
} TwDamper;

typedef struct TwMaterial {
    TwCurve youngs_modulus, density, poisson;
    TwCurve youngs_modulus_across, shear_modulus;  // May be left out.
} TwMaterial;

// What one wall of a box, or one material of a model, does to sound.
typedef struct TwSurface {
    const char *name;      // "x0", or the model's name for its material.
    const char *material;  // The shipped material that it is; NULL if it is open or was given as figures.
    TwMark mark;
    bool open;     // Free air, whose absorption is 1.
    bool assumed;  // A model's material that nothing describes, as `absorption` was left out.
    double absorption[TW_OCTAVES];  // At random incidence.
} TwSurface;

// A box has x0, x1, y0, y1, z0 and z1, in that order. A model has one for each of its materials, in its
// order.
typedef struct TwSurfaces {
    const TwSurface *items;
    int n_items;
    TwMark mark;
    bool names_missed;  // They were looked up by name, but the names in the model's file are not read.
} TwSurfaces;

// A file that a preset names. Its contents are read with the preset, and kept in it.
typedef struct TwFile {
    const char *name;            // As written; NULL if there is none.
    const char *path;            // As opened.
    const unsigned char *bytes;  // All of it, unless it is a model.
    size_t n_bytes;
    TwMark mark;
} TwFile;

// A room uses only name, mark, type, size, shape, cells, wave_speed and the members from `file` on. None of
// its curves varies, though places in it may. Its n_course is 1, and its wave_speed is always given.
// A box always has a size: [x, y, z], or one number for a cube. A model's size is left out, or is one number
// for its x extent, or is [x, y, z]. `cells` is left out, or has one number or three.
typedef struct TwBodySpec {
    const char *name;
    TwMark mark;
    TwBodyType type;
    int pitch_mode;    // Counted from 1. Less if it is left out.
    TwCurve pitch;     // Hertz. `key` is a curve through the pitches of the tuning.
    double air_kg_m2;  // No key: the tuning gives a copy the air that a head carries.
    bool per_note;
    bool sympathy[TW_KEYS];
    TwDamper damper;
    bool choked_by[TW_KEYS];
    TwCurve detune[TW_MAX_COURSE];  // Cents.
    int n_course;                   // At least 1.
    TwCurve decay, decay_high;      // Always given; INFINITY for `none`, no loss.
    TwCurve release;                // Left out: no damper.
    TwVector size;                  // One number on a rectangle is a square.
    TwShape shape;
    TwVector cells;  // Whole numbers, the same on every key. One number on a surface serves both axes.
    int max_cells;   // -1: no limit.
    TwCurve inharmonicity, wave_speed, thickness;
    TwMaterial material;
    TwEdges edges;
    TwCurve nonlinear;
    TwCurve width;       // A bar's,
    TwVector overtones;  // and the ratios that it is cut for.
    TwCurve oversample;
    TwFile file;                      // With TW_SHAPE_FILE.
    const struct TwDrawing *drawing;  // What a membrane's or plate's file holds; otherwise NULL.
    const struct TwTriangles
        *triangles;  // What a room's file holds, in the file's own units; NULL for a box.
    TwSurfaces absorption;
    TwCurve rate;    // A whole number of hertz. Left out: the engine's.
    bool has_heads;  // No key: an air link leads to it.
    bool tail;
    bool air_absorption;
    double humidity, temperature;  // Per cent, and degrees Celsius.
} TwBodySpec;

typedef enum TwExciterType {
    TW_EXCITER_IMPULSE,
    TW_EXCITER_MALLET,
    TW_EXCITER_PLUCK,
    TW_EXCITER_BOW,
    TW_EXCITER_INPUT,
} TwExciterType;

// Whether it feels the body that it pushes.
static inline bool tw_is_contact(TwExciterType type)
{
    return type == TW_EXCITER_MALLET || type == TW_EXCITER_BOW;
}

typedef struct TwExciterSpec {
    const char *name;
    TwMark mark;
    TwExciterType type;
    int body;
    TwVector at;  // As many axes as the body has, as in every position.
    bool keys[TW_KEYS];
    TwCurve gain;                              // Impulse and input, in decibels.
    TwCurve hardness;                          // Mallet and pluck.
    TwCurve mass, stiffness, exponent, speed;  // Mallet; mass and stiffness may be left out.
    TwCurve force, rise;                       // Pluck.
    TwCurve pressure;                          // Bow, with speed and rise.
} TwExciterSpec;

typedef enum TwLinkType {
    TW_LINK_FEED,
    TW_LINK_SPRING,
    TW_LINK_BRIDGE,
    TW_LINK_RATTLE,
    TW_LINK_AIR,
} TwLinkType;

typedef enum TwShell {
    TW_SHELL_NONE,
    TW_SHELL_BOWL,
    TW_SHELL_CYLINDER,
} TwShell;

typedef struct TwLinkSpec {
    const char *name;
    TwMark mark;
    TwLinkType type;
    int from, to;  // Bodies.
    TwVector from_at, to_at;
    TwCurve gain;        // Feed, in decibels.
    TwCurve stiffness;   // Spring and rattle.
    TwCurve gap, mass;   // Rattle; the mass may be left out.
    bool alone;          // A rattle without a second body. Its `to` is its `from`.
    bool keys[TW_KEYS];  // All but a feed.
    TwShell shell;       // Air.
    TwCurve depth;       // May be left out.
} TwLinkSpec;

typedef struct TwPickupSpec {
    const char *name;
    TwMark mark;
    int body;
    TwVector at;
    TwCurve gain;  // Decibels.
    TwCurve pan;   // May be left out.
} TwPickupSpec;

typedef enum TwOwner {
    TW_OWNER_BODY,  // These four are in the order of the preset's sections.
    TW_OWNER_EXCITER,
    TW_OWNER_LINK,
    TW_OWNER_PICKUP,
    TW_OWNER_PRESET,
} TwOwner;

// The keys that a control can move.
typedef enum TwValue {
    TW_VALUE_GAIN,
    TW_VALUE_MIX,
    TW_VALUE_PAN,
    TW_VALUE_AT,
    TW_VALUE_FROM_AT,
    TW_VALUE_TO_AT,
    TW_VALUE_HARDNESS,
    TW_VALUE_MASS,
    TW_VALUE_STIFFNESS,
    TW_VALUE_EXPONENT,
    TW_VALUE_SPEED,
    TW_VALUE_FORCE,
    TW_VALUE_RISE,
    TW_VALUE_PRESSURE,
    TW_VALUE_PITCH,  // A body's are from here on.
    TW_VALUE_DETUNE,
    TW_VALUE_WAVE_SPEED,
    TW_VALUE_INHARMONICITY,
    TW_VALUE_DECAY,
    TW_VALUE_DECAY_HIGH,
    TW_VALUE_RELEASE,
    TW_N_VALUES,
} TwValue;

// A value that a control moves.
typedef struct TwTarget {
    const char *path;
    TwMark mark;
    TwOwner owner;
    int part;  // Its index among its kind.
    TwValue value;
    double min, max;  // Of the value.
    double ends[2];   // At 0 and at 1.
    bool adds;        // Otherwise the ends multiply.
} TwTarget;

typedef struct TwTargets {
    const TwTarget *items;
    int n_items;
} TwTargets;

typedef struct TwControlSpec {
    const char *name;
    TwMark mark;
    int cc;  // -1: none.
    bool aftertouch;
    TwTargets set;
} TwControlSpec;

// What Scala files make of the keys. All zeros is equal temperament.
typedef struct TwTuning {
    TwFile scale, map;
    bool given;
    double hz[TW_KEYS];
    bool silent[TW_KEYS];    // Left out of the map, or beyond any `pitch`.
    int registers[TW_KEYS];  // The key nearest in equal temperament, whose other values a tuned key takes.
} TwTuning;

struct TwPreset {
    const char *name, *description;
    TwMark mark;
    int format, voices;
    double gain_db, mix, reference_hz, bend_range;
    TwTuning tuning;
    TwBodySpec *bodies;
    TwExciterSpec *exciters;
    TwLinkSpec *links;
    TwPickupSpec *pickups;
    int n_bodies, n_exciters, n_links, n_pickups;  // At least one body, exciter and pickup.
    TwControlSpec *controls;
    int n_controls;
    TwFile source;          // Its own text, by the name of its origin,
    const char **settings;  // and what was set on top of that.
    size_t n_settings;
    struct TwAllocation *memory;  // Owns all of the above, marks included.
};

static inline bool tw_curve_given(const TwCurve *curve)
{
    return curve->n_points > 0;
}

static inline bool tw_curve_varies(const TwCurve *curve)
{
    return curve->n_points > 1;
}

// The value of a given curve at a key: constant beyond its ends.
double tw_curve_at(const TwCurve *curve, int key);

static inline double tw_curve_or(const TwCurve *curve, int key, double if_left_out)
{
    return tw_curve_given(curve) ? tw_curve_at(curve, key) : if_left_out;
}

// The equal-tempered pitch of a key, and what `pitch: key` gives it.
double tw_key_hz(const TwPreset *preset, int key);
double tw_tuned_hz(const TwPreset *preset, int key);

// Writes a key's name, such as "F#2" or "C-1", and returns `name`.
const char *tw_key_name(int key, char name[static 8]);

// "string", "bar", "membrane", "plate" or "room".
const char *tw_body_type_name(TwBodyType type);

// Writes "file:line:column: path: " and the message.
__attribute__((format(printf, 3, 4))) void tw_explain_at(TwError *error, TwMark mark, const char *format,
                                                         ...);

#define TW_REFUSE(error, mark, ...) (tw_explain_at(error, mark, __VA_ARGS__), TW_BAD_PRESET)
