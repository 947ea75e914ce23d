// Reading the tree into typed values, as the schema describes them.
#pragma once

#include "engine/preset/schema.h"
#include "engine/preset/tree.h"

// ---- quantity.c ----

typedef struct TwQuantity {
    double value;  // In the field's own unit.
    bool metres;   // A position that was written as a length.
} TwQuantity;

// A number with its unit, or a note name for a pitch, within the field's range.
bool tw_read_quantity(TwReader *reader, const TwField *field, const TwNode *node, TwQuantity *quantity);

// Says what was found, and what the field allows.
bool tw_reject_value(TwReader *reader, const TwField *field, const TwNode *node);

// Refuses a list in which a decimal comma may have split a number.
bool tw_check_commas(TwReader *reader, const TwNode *list);

// ---- curves.c ----

bool tw_constant_curve(TwReader *reader, double value, TwCurve *curve);
bool tw_read_curve(TwReader *reader, const TwField *field, const TwNode *node, TwCurve *curve);
bool tw_read_course(TwReader *reader, const TwField *field, const TwNode *node, TwBodySpec *body);

// A size, number of cells or position on that body.
bool tw_read_vector(TwReader *reader, const TwField *field, const TwNode *node, const TwBodySpec *body,
                    TwVector *vector);

// ---- values.c ----

// Reads a field of any kind but TW_KIND_PARTS into its part. `body` is the body that the part is or lies on.
bool tw_read_value(TwReader *reader, const TwField *field, const TwNode *node, const TwBodySpec *body,
                   void *part);

// What follows a material's name at the start of the text, whatever its letter case, spaces, hyphens and
// underscores. NULL if the text starts otherwise.
const char *tw_after_name(const char *text, const char *name);

// Refuses a key that is not among the fields for this type of `noun`.
bool tw_reject_key(TwReader *reader, const TwField *fields, int type, const char *noun, const char *key,
                   TwMark mark);

// Refuses the first such key in a map.
bool tw_check_keys(TwReader *reader, const TwField *fields, int type, const char *noun, const TwNode *map);

// ---- files.c ----

// Finds the file that a value names: beside the preset, unless its path is absolute.
bool tw_read_file_name(TwReader *reader, const TwNode *node, TwFile *file);

// Fills in the bytes of a file that has been found, from the disk or from those that are shipped.
bool tw_read_file(TwReader *reader, TwFile *file, int max_megabytes);

bool tw_read_drawing(TwReader *reader, TwFile *file, const struct TwDrawing **drawing);

bool tw_read_model(TwReader *reader, const TwFile *file, const struct TwTriangles **triangles);

// ---- scala.c ----

// A scale or a mapping, after `reference` and before the bodies.
bool tw_read_tuning(TwReader *reader, const TwField *field, const TwNode *node, TwFile *file);

// After the exciters.
void tw_complete_tuning(TwPreset *preset);

// ---- absorption.c ----

// After the body's shape. `node` is NULL if the key was left out.
bool tw_read_absorption(TwReader *reader, const TwField *field, const TwNode *node, TwMark mark,
                        TwBodySpec *body);

// ---- controls.c ----

// After the parts that the paths name.
bool tw_read_targets(TwReader *reader, const TwField *field, const TwNode *node, TwTargets *targets);

// ---- parts.c ----

// Fills reader->preset from the root map.
bool tw_read_preset(TwReader *reader, const TwNode *root);

// TW_N_VALUES if no control can move a value with this key. [movable.c]
TwValue tw_value_named(const char *key);

// NULL if the target can move, and then changes the sound.
const char *tw_why_unmovable(const TwPreset *preset, const TwTarget *target);
