// The description of every value in a preset. Reading, error messages, the JSON and the reference tables in
// docs/presets.md all come from it.
#pragma once

#include "engine/preset/message.h"

typedef struct TwUnit {
    const char *symbol;
    long double scale;  // Wider than a value, so that `0.19 mm` and 0.00019 round to the same double.
} TwUnit;

// What is written, and the type that holds it.
typedef enum TwKind {
    TW_KIND_TEXT,        // const char *
    TW_KIND_SWITCH,      // bool
    TW_KIND_INTEGER,     // int; -1 if left out
    TW_KIND_NUMBER,      // double
    TW_KIND_CHOICE,      // An enum
    TW_KIND_BODY,        // int
    TW_KIND_KEYS,        // bool[TW_KEYS]
    TW_KIND_CURVE,       // TwCurve
    TW_KIND_PITCH,       // TwCurve
    TW_KIND_COURSE,      // TwBodySpec's detune and n_course
    TW_KIND_SIZE,        // TwVector
    TW_KIND_CELLS,       // TwVector
    TW_KIND_RATIOS,      // TwVector
    TW_KIND_POSITION,    // TwVector, on the body that the field before it names
    TW_KIND_MATERIAL,    // TwMaterial
    TW_KIND_SHAPE,       // TwBodySpec's shape, file and triangles
    TW_KIND_TUNING,      // A TwFile of the preset's TwTuning
    TW_KIND_ABSORPTION,  // TwSurfaces
    TW_KIND_TARGETS,     // TwTargets
    TW_KIND_PARTS,       // The section of the same name
} TwKind;

enum {
    TW_FIELD_REQUIRED = 1 << 0,
    TW_FIELD_ADDITIVE = 1 << 1,       // Its curves are linear, and controls add to it.
    TW_FIELD_NONE_INFINITE = 1 << 2,  // `none` is INFINITY.
    TW_FIELD_NONE_ABSENT = 1 << 3,    // `none` is the same as left out.
    TW_FIELD_FIXED = 1 << 4,          // It is a room's, so it cannot vary along the keyboard.
    TW_FIELD_WHOLE = 1 << 5,
    TW_FIELD_SIGNED = 1 << 6,  // A position whose coordinates may be negative.
    TW_FIELD_ALONE = 1 << 15,  // A link's second body, without which the link is `alone`.
};

// A key has several rows when its default or range depends on the type of the part.
typedef struct TwField {
    const char *name;  // NULL ends a table.
    TwKind kind;
    size_t offset;
    unsigned types;  // A bit for each type of part that takes it; 0 for all.
    unsigned flags;
    const TwUnit *units;  // First the unit of a bare number; a NULL symbol ends them. NULL: no unit.
    double min, max;
    const char *const *choices;    // In the enum's order, ending in NULL.
    const char *fallback;          // The default, as YAML.
    const char *surface_fallback;  // A position's default on a membrane or plate.
    const char *room_fallback;     // And in a room.
    const char *otherwise;         // What happens when there is no constant default.
    const char *help;
} TwField;

// A map of named parts. If they have types, `type` is the first field.
typedef struct TwSection {
    const char *name;  // NULL ends the table.
    const char *noun;
    const TwField *fields;
    const char *const *types;
    size_t part_size;
    size_t parts_offset, count_offset;  // In TwPreset.
    const char *fallback;               // The part that is supplied if it is left out, as YAML,
    int (*find_hosts)(const TwPreset *preset, int bodies[TW_MAX_BODIES]);  // and the bodies that get one.
    const char *room_fallback;                                             // What a room gets instead.
    unsigned solid_types;  // A bit for each type that cannot touch a room.
    int max_parts;
} TwSection;

// How every part's struct begins.
typedef struct TwPartHead {
    const char *name;
    TwMark mark;
} TwPartHead;

typedef struct TwNamedMaterial {
    const char *name;  // NULL ends the table.
    double values[5];  // In the order of tw_material_fields. A modulus of 0 is left out.
} TwNamedMaterial;

typedef struct TwAbsorber {
    const char *name;               // NULL ends the table.
    double absorption[TW_OCTAVES];  // Zeros follow the last octave that was measured.
    const char *description;
} TwAbsorber;

#define TW_DEFAULT_ABSORPTION 0.15
#define TW_DEFAULT_BOX "[1.5, 1.2, 1]"
#define TW_SURFACE_FORMS "0 to 1, a list of these for the octaves from 125 Hz, a surface's name, or open"

enum {
    TW_ANY_TYPE = -1,
    TW_MAX_METRES = 1000,
};

extern const TwField tw_preset_fields[];  // `format` is the first.
extern const TwField tw_material_fields[];
extern const TwSection tw_sections[];
extern const TwNamedMaterial tw_materials[];
extern const TwAbsorber tw_absorbers[];
extern const TwUnit tw_length_units[];

// The row for a key in a part of that type, which may be TW_ANY_TYPE; NULL if there is none.
const TwField *tw_field_find(const TwField *fields, const char *name, int type);

bool tw_field_applies(const TwField *field, int type);

bool tw_field_is_whole(const TwField *field);

// What may be written, such as "0.001 to 1000 s, or none".
TwText tw_field_allowed(const TwField *field);

// NULL if there is none.
const TwSection *tw_section_find(const char *name);

int tw_section_count(const TwSection *section, const TwPreset *preset);
void *tw_section_part(const TwSection *section, const TwPreset *preset, int index);
TwPartHead tw_part_head(const void *part);

// TW_ANY_TYPE in a section without types.
int tw_part_type(const TwSection *section, const void *part);

// The index of the part of that name, or -1 and a hint.
int tw_section_search(const TwSection *section, const TwPreset *preset, TwHint *name);
