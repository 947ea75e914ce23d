// What the reader writes on its standard output: this header, and then the triangles and their materials'
// names.
#pragma once

#include "engine/import/import.h"

enum {
    TW_IMPORT_VERSION = 2
};

typedef struct TwImportReply {
    int version;
    TwStatus status;
    TwError error;
    int n_items, n_materials;
    size_t n_name_bytes;  // Each name ends in a zero.
    double low[3], high[3];
    TwUnread unread;
} TwImportReply;
