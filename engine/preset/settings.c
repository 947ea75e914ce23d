// `--set PATH=VALUE`: edits the tree before any value is read, so a setting is checked as the file is.
#include "engine/preset/tree.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// Cuts the next key off the path. The keys of a control's `set` are whole paths, dots included. A key is read
// as literal YAML text, so that it passes the same checks of encoding as one in a file.
static const char *take_key(TwReader *reader, const TwNode *parent, char **path, TwMark mark)
{
    const bool is_path = fnmatch("controls.*.set", parent->mark.path, 0) == 0;
    const char *literal = tw_reader_print(reader, "|\n %s", strsep(path, is_path ? "" : "."));
    const TwNode *key = literal ? tw_tree_read_at(reader, literal, mark) : NULL;
    return key ? key->text : NULL;
}

// Finds the entry of a map, or of a list by its index from 0. Only a map's may be missing.
static bool find_entry(TwReader *reader, const TwNode *parent, const char *key, TwMark mark, TwNode **entry)
{
    if (!key[0] || strlen(key) > TW_MAX_KEY_BYTES)
        return TW_REJECT(reader, mark, "a path is names joined by dots, such as bodies.head.decay");
    if (parent->kind == TW_NODE_TEXT)
        return TW_REJECT(reader, mark, "%s is the single value %s; set it as a whole", parent->mark.path,
                         tw_quote(parent->text).chars);
    *entry = tw_node_find(parent, key);
    if (parent->kind != TW_NODE_LIST)
        return true;
    char *end = NULL;
    long index = strtol(key, &end, 10);
    if (*end || index < 0 || index >= parent->n_entries)
        return TW_REJECT(reader, mark, "%s is a list of %d; give an index from 0, or set it as a whole",
                         parent->mark.path, parent->n_entries);
    for (*entry = parent->first; index > 0; index--)
        *entry = (*entry)->next;
    return true;
}

static TwNode *add_entry(TwReader *reader, TwNode *parent, const char *key, TwMark mark)
{
    TwNode *entry = tw_reader_allocate(reader, 1, sizeof *entry);
    if (!entry || !tw_node_append(reader, parent, entry))
        return NULL;
    *entry = (TwNode){.text = "", .mark = mark, .key = key, .key_mark = mark, .implied = true};
    parent->kind = TW_NODE_MAP;
    return entry;
}

static void remove_entry(TwNode *parent, const TwNode *entry)
{
    TwNode *before = NULL;
    for (TwNode *other = parent->first; other && other != entry; other = other->next)
        before = other;
    *(before ? &before->next : &parent->first) = entry->next;
    if (parent->last == entry)
        parent->last = before;
    parent->n_entries--;
}

// A null with nothing to remove stays in the tree, so that a misspelt key is still reported.
static bool assign(TwReader *reader, TwNode *parent, TwNode *entry, const char *text, TwMark mark)
{
    TwNode *value = tw_tree_read_at(reader, text, mark);
    if (!value)
        return false;
    if (value->kind == TW_NODE_EMPTY)
        return TW_REJECT(reader, mark, "the value is missing; give one after =, or null to remove it");
    if (value->kind == TW_NODE_NULL && entry->kind != TW_NODE_EMPTY) {
        remove_entry(parent, entry);
        return true;
    }
    value->key = entry->key;
    value->next = entry->next;
    *entry = *value;
    return true;
}

bool tw_tree_set(TwReader *reader, TwNode *root, const char *setting)
{
    TwMark mark = {.origin = tw_reader_print(reader, "--set %s", setting), .path = ""};
    char *value = tw_reader_print(reader, "%s", setting);
    if (!mark.origin || !value)
        return false;
    char *path = strsep(&value, "=");
    if (!value)
        return TW_REJECT(reader, mark, "a setting is PATH=VALUE, such as bodies.head.decay=3");

    TwNode *parent = root;
    for (int depth = 0; depth < TW_MAX_NESTING; depth++) {
        const char *key = take_key(reader, parent, &path, mark);
        TwNode *entry = NULL;
        mark.path = key ? tw_reader_path(reader, mark.path, key) : NULL;
        if (!mark.path || !find_entry(reader, parent, key, mark, &entry))
            return false;
        if (!entry)
            entry = add_entry(reader, parent, key, mark);
        if (!entry)
            return false;
        if (!path)
            return assign(reader, parent, entry, value, mark);
        parent = entry;
    }
    return TW_REJECT(reader, mark, "nested too deeply; at most %d levels are allowed", TW_MAX_NESTING);
}
