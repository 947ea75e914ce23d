// A preset's text as a tree. Aliases and merge keys are replaced by copies, so each node has one path and a
// setting changes nothing else. Keys are unique, and no text holds a control character.
#pragma once

#include "engine/preset/syntax.h"

enum {
    TW_MAX_KEY_BYTES = 128,
    TW_MAX_ENTRIES = 2048,         // In one list or map.
    TW_MAX_TREE_BYTES = 16 << 20,  // Once aliases are copied.
};

typedef enum TwNodeKind {
    TW_NODE_EMPTY,  // Nothing was written.
    TW_NODE_NULL,
    TW_NODE_TEXT,
    TW_NODE_LIST,
    TW_NODE_MAP,
} TwNodeKind;

typedef struct TwNode {
    TwNodeKind kind;
    const char *text;      // Never NULL. Each run of spaces, of any kind, is one plain space.
    const char *spelling;  // A scalar with its own spaces, as a file's name needs them.
    TwMark mark;
    const char *key;  // In a map.
    TwMark key_mark;
    struct TwNode *first, *last, *next;  // Its entries, and its next sibling.
    int n_entries;
    bool splits_number;  // With the entry before, it reads as one number with a decimal comma: [0,5].
    bool implied;        // A map made only because a setting's path led through it.
} TwNode;

// NULL on failure.
TwNode *tw_tree_read(TwReader *reader, const TwSource *source);

// YAML of our own, or from a setting, that stands at `mark`.
TwNode *tw_tree_read_at(TwReader *reader, const char *text, TwMark mark);

// NULL if the map lacks the key.
TwNode *tw_node_find(const TwNode *map, const char *key);

// Whether the node is there, and neither empty nor null.
bool tw_node_given(const TwNode *node);

// Adds a last entry.
bool tw_node_append(TwReader *reader, TwNode *parent, TwNode *entry);

// Moves over the entries that `map` lacks, which spoils `other`: a map, or a list in which the first map
// wins.
bool tw_node_merge(TwReader *reader, TwNode *map, const TwNode *other);

// For messages: "a list", "a map", "nothing" or the text in quotes.
TwText tw_node_describe(const TwNode *node);

// Refuses `whole`,`fraction` as a number.
bool tw_reject_decimal_comma(TwReader *reader, const TwNode *whole, const char *fraction);

// Applies "PATH=VALUE" to the root map.
bool tw_tree_set(TwReader *reader, TwNode *root, const char *setting);
