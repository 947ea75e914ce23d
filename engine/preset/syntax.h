// From bytes to libyaml's document, with its errors put into a user's words.
#pragma once

#include "engine/preset/reader.h"

#include <yaml.h>

enum {
    TW_MAX_PRESET_BYTES = 1 << 20,
    TW_MAX_NESTING = 16,
    TW_MAX_ANCHORS = 1024,
};

#define TW_NO_BREAK_SPACE "\u00A0"

typedef struct TwSource {
    const char *text;
    size_t n_bytes;
    TwMark mark;   // Its path is that of the root.
    bool is_file;  // Otherwise a setting or a default, all of which stands at `mark`.
} TwSource;

TwMark tw_source_mark(const TwSource *source, yaml_mark_t position, const char *path);

// On success the caller deletes the document.
bool tw_load_document(TwReader *reader, const TwSource *source, yaml_document_t *document);
