// Reading a 3-D model. The reader is a program of its own, as assimp crashes or hangs on some damaged files.
#pragma once

#include "tautwave.h"

#include <stdbool.h>

enum {
    TW_MAX_TRIANGLES = 1 << 24,
    TW_MAX_CORNERS = 10000,  // Of one face.
    TW_MAX_MATERIALS = 8192,
    TW_MAX_MODEL_MEGABYTES = 1024,
};

typedef struct TwTriangle {
    float corners[3][3];  // In the model's own coordinates, and in either order.
    int material;
} TwTriangle;

// What a file may state, but is not read from its format.
typedef struct TwUnread {
    bool unit, names;
} TwUnread;

// One allocation, for free().
typedef struct TwTriangles {
    TwTriangle *items;  // At least one. Each is finite and has an area.
    int n_items;
    const char **materials;  // Different names, each of which some triangle has. "default" stands for none.
    int n_materials;
    double low[3], high[3];  // The bounding box.
    TwUnread unread;
} TwTriangles;

// TW_BAD_FILE if the file is unreadable or has no surfaces, or this build has no reader. The message names
// the file. [setup]
TwStatus tw_import(const char *path, TwTriangles **triangles, TwError *error);
