#include "engine/preset/tree.h"

#include <ctype.h>
#include <search.h>
#include <string.h>
#include <strings.h>

typedef struct Builder {
    TwReader *reader;
    const TwSource *source;
    yaml_document_t document;
    int depth;
    bool in_json;  // Every key on the way here is in double quotes.
} Builder;

TwNode *tw_node_find(const TwNode *map, const char *key)
{
    for (TwNode *entry = map->kind == TW_NODE_MAP ? map->first : NULL; entry; entry = entry->next)
        if (strcmp(entry->key, key) == 0)
            return entry;
    return NULL;
}

bool tw_node_given(const TwNode *node)
{
    return node && node->kind != TW_NODE_EMPTY && node->kind != TW_NODE_NULL;
}

bool tw_node_append(TwReader *reader, TwNode *parent, TwNode *entry)
{
    if (parent->n_entries == TW_MAX_ENTRIES)
        return TW_REJECT(reader, parent->mark, "too many entries; at most %d are allowed", TW_MAX_ENTRIES);
    *(parent->last ? &parent->last->next : &parent->first) = entry;
    parent->last = entry;
    entry->next = NULL;
    parent->n_entries++;
    return true;
}

// What word processors and web pages put in, which is hard to see in a message. NULL if there is none.
static const char *find_look_alike(const char *text)
{
    static const struct {
        const char *sign, *name;
    } look_alikes[] = {
        {"\u2212", "a typographic minus in place of -"},
        {"\u2013", "a dash in place of -"},
        {"\u2018", "curly quotes in place of straight ones"},
        {"\u201C", "curly quotes in place of straight ones"},
        {"\u2026", "an ellipsis in place of two dots"},
        {"\u200B", "an invisible space"},
    };
    for (size_t i = 0; i < sizeof look_alikes / sizeof *look_alikes; i++)
        if (strstr(text, look_alikes[i].sign))
            return look_alikes[i].name;
    return NULL;
}

TwText tw_node_describe(const TwNode *node)
{
    if (node->kind == TW_NODE_LIST)
        return (TwText){"a list"};
    if (node->kind == TW_NODE_MAP)
        return (TwText){"a map"};
    if (node->kind == TW_NODE_EMPTY)
        return (TwText){"nothing"};
    TwText text = tw_quote(node->text);
    const char *look_alike = find_look_alike(node->text);
    if (look_alike)
        tw_text_add(&text, " (with %s)", look_alike);
    return text;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const TwNode *)a)->key, ((const TwNode *)b)->key);
}

// `keys` is a search tree, so that a large map is not walked for each entry. Returns the first entry with
// this key, which may be this one; NULL if memory runs out.
static const TwNode *enter_key(TwReader *reader, void **keys, const TwNode *entry)
{
    const TwNode *const *found = tsearch(entry, keys, compare_keys);
    reader->out_of_memory |= !found;
    return found ? *found : NULL;
}

static void keep_entry(void *entry)
{
    (void)entry;
}

static bool merge_map(TwReader *reader, void **keys, TwNode *map, const TwNode *other)
{
    if (other->kind != TW_NODE_MAP)
        return TW_REJECT(reader, other->mark, "<< merges maps, but found %s", tw_node_describe(other).chars);
    for (TwNode *entry = other->first, *next = NULL; entry; entry = next) {
        next = entry->next;
        const TwNode *first = enter_key(reader, keys, entry);
        if (!first || (first == entry && !tw_node_append(reader, map, entry)))
            return false;
    }
    return true;
}

bool tw_node_merge(TwReader *reader, TwNode *map, const TwNode *other)
{
    void *keys = NULL;
    bool merged = true;
    for (const TwNode *entry = map->first; merged && entry; entry = entry->next)
        merged = enter_key(reader, &keys, entry) != NULL;
    if (other->kind != TW_NODE_LIST)
        merged = merged && merge_map(reader, &keys, map, other);
    else
        for (const TwNode *item = other->first; merged && item; item = item->next)
            merged = merge_map(reader, &keys, map, item);
    tdestroy(keys, keep_entry);
    return merged;
}

bool tw_reject_decimal_comma(TwReader *reader, const TwNode *whole, const char *fraction)
{
    return TW_REJECT(
        reader, whole->mark,
        "'%.20s,%.20s' looks like a decimal comma; write %.20s.%.20s, or put a space after a comma "
        "that separates values",
        whole->text, fraction, whole->text, fraction);
}

static const yaml_node_t *node_at(Builder *builder, int id)
{
    return yaml_document_get_node(&builder->document, id);
}

// The text of a scalar without quotes; NULL for any other node.
static const char *plain_text(const yaml_node_t *yaml)
{
    const bool plain = yaml->type == YAML_SCALAR_NODE && yaml->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return plain ? (const char *)yaml->data.scalar.value : NULL;
}

static bool only_comma_between(const yaml_node_t *before, const yaml_node_t *after)
{
    return after->start_mark.index == before->end_mark.index + 1;
}

static bool is_compact(Builder *builder, const yaml_node_t *list)
{
    const int *ids = list->data.sequence.items.start;
    for (ptrdiff_t i = 1; i < list->data.sequence.items.top - ids; i++)
        if (!only_comma_between(node_at(builder, ids[i - 1]), node_at(builder, ids[i])))
            return false;
    return true;
}

// Whether only a comma stands between a whole number and more digits.
static bool splits_number(const yaml_node_t *before, const yaml_node_t *after)
{
    const char *whole = plain_text(before);
    const char *fraction = plain_text(after);
    if (!whole || !fraction || !only_comma_between(before, after))
        return false;
    whole += whole[0] == '-' || whole[0] == '+';
    return whole[0] && !whole[strspn(whole, "0123456789")] && isdigit((unsigned char)fraction[0]) &&
           !strchr(fraction, '.');
}

static bool spend(Builder *builder, size_t n_bytes, TwMark mark)
{
    builder->reader->n_tree_bytes += n_bytes;
    return builder->reader->n_tree_bytes <= TW_MAX_TREE_BYTES ||
           TW_REJECT(builder->reader, mark,
                     "too many values, counting each use of an alias; at most %d MB fit",
                     TW_MAX_TREE_BYTES >> 20);
}

// The bytes of a space, line break, tab or no-break space at the start of the text.
static size_t space_length(const char *text)
{
    if (text[0] && strchr(" \t\r\n", text[0]))
        return 1;
    if (strncmp(text, TW_NO_BREAK_SPACE, 2) == 0)
        return 2;
    return strncmp(text, "\u202F", 3) == 0 ? 3 : 0;
}

// Copies a scalar as one line, with single spaces and none at its ends.
static const char *copy_text(Builder *builder, const yaml_node_t *yaml, TwMark mark)
{
    const char *from = (const char *)yaml->data.scalar.value;
    const size_t length = yaml->data.scalar.length;
    char *text = spend(builder, length, mark) ? tw_reader_allocate(builder->reader, length + 1, 1) : NULL;
    if (!text)
        return NULL;
    size_t n = 0;
    for (size_t i = 0; i < length;) {
        const size_t n_space = space_length(from + i);
        if (n_space == 0 && tw_control_length(from + i) > 0) {
            tw_explain_at(builder->reader->error, mark, "control characters are not allowed");
            return NULL;
        }
        if (n_space == 0)
            text[n++] = from[i];
        else if (n > 0 && text[n - 1] != ' ')
            text[n++] = ' ';
        i += n_space ? n_space : 1;
    }
    if (n > 0 && text[n - 1] == ' ')
        text[n - 1] = '\0';
    return text;
}

// The scalar without the spaces at its ends, but with those inside as they are. One that runs over several
// lines has only its `text`.
static const char *copy_spelling(Builder *builder, const yaml_node_t *yaml, const char *text)
{
    const char *start = (const char *)yaml->data.scalar.value;
    while (space_length(start) > 0)
        start += space_length(start);
    int length = 0;
    for (const char *at = start; *at; at += space_length(at) ? space_length(at) : 1)
        if (space_length(at) == 0)
            length = (int)(at + 1 - start);
    if (strcspn(start, "\t\r\n") < (size_t)length || strlen(text) == (size_t)length)
        return text;
    return tw_reader_print(builder->reader, "%.*s", length, start);
}

static bool fill_scalar(Builder *builder, const yaml_node_t *yaml, TwNode *node)
{
    node->text = copy_text(builder, yaml, node->mark);
    node->spelling = node->text ? copy_spelling(builder, yaml, node->text) : NULL;
    const char *plain = plain_text(yaml);
    node->kind = TW_NODE_TEXT;
    if (plain && !plain[0])
        node->kind = TW_NODE_EMPTY;
    else if (plain && (strcasecmp(plain, "null") == 0 || strcmp(plain, "~") == 0))
        node->kind = TW_NODE_NULL;
    return node->spelling != NULL;
}

static const char *copy_key(Builder *builder, const yaml_node_t *yaml, TwMark mark)
{
    TwError *error = builder->reader->error;
    if (yaml->type != YAML_SCALAR_NODE || yaml->data.scalar.length > TW_MAX_KEY_BYTES)
        tw_explain_at(error, mark, "a key must be a name of at most %d bytes", TW_MAX_KEY_BYTES);
    else if (space_length((const char *)yaml->data.scalar.value) > 1)  // It only looks indented.
        tw_explain_at(error, mark, "a no-break space does not indent; use plain spaces");
    else
        return copy_text(builder, yaml, mark);
    return NULL;
}

// NOLINTBEGIN(misc-no-recursion): build() stops at TW_MAX_NESTING.
static TwNode *build(Builder *builder, const yaml_node_t *yaml, const char *path);

static bool fill_list(Builder *builder, const yaml_node_t *yaml, TwNode *list)
{
    list->kind = TW_NODE_LIST;
    // A packed preset has been played as its lists stand, and cannot be edited.
    const bool beyond_doubt = builder->reader->pack || (builder->in_json && is_compact(builder, yaml));
    const yaml_node_t *previous = NULL;
    for (const int *id = yaml->data.sequence.items.start; id < yaml->data.sequence.items.top; id++) {
        const yaml_node_t *item = node_at(builder, *id);
        TwNode *entry = build(builder, item, list->mark.path);
        if (!entry || !tw_node_append(builder->reader, list, entry))
            return false;
        entry->splits_number = previous && !beyond_doubt && splits_number(previous, item);
        previous = item;
    }
    return true;
}

static const TwNode *add_pair(Builder *builder, const yaml_node_pair_t *pair, TwNode *map, void **keys)
{
    const yaml_node_t *yaml_key = node_at(builder, pair->key);
    TwMark mark = tw_source_mark(builder->source, yaml_key->start_mark, map->mark.path);
    const char *key = copy_key(builder, yaml_key, mark);
    mark.path = key ? tw_reader_path(builder->reader, map->mark.path, key) : NULL;
    if (!mark.path)
        return NULL;
    const TwNode *const *earlier = tfind(&(TwNode){.key = key}, keys, compare_keys);
    if (earlier) {
        TwText where = {0};
        if (builder->source->is_file)
            tw_text_add(&where, ", first given on line %d", (*earlier)->key_mark.line);
        tw_explain_at(builder->reader->error, mark, "duplicate key%s; give each key once", where.chars);
        return NULL;
    }
    const bool was_in_json = builder->in_json;
    builder->in_json = (was_in_json || builder->depth == 1) &&
                       yaml_key->data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    TwNode *entry = build(builder, node_at(builder, pair->value), mark.path);
    builder->in_json = was_in_json;
    if (!entry || !tw_node_append(builder->reader, map, entry))
        return NULL;
    entry->key = key;
    entry->key_mark = mark;
    return enter_key(builder->reader, keys, entry);
}

// YAML reads {decay: 0,5} as a decay of 0 and a key 5 without a value.
static bool is_stray_fraction(Builder *builder, const yaml_node_pair_t *pair)
{
    const char *value = plain_text(node_at(builder, pair->value));
    return value && !value[0] && splits_number(node_at(builder, pair[-1].value), node_at(builder, pair->key));
}

static bool fill_map(Builder *builder, const yaml_node_t *yaml, TwNode *map, void **keys)
{
    map->kind = TW_NODE_MAP;
    const yaml_node_t *merged = NULL;
    const TwNode *previous = NULL;
    const yaml_node_pair_t *end = yaml->data.mapping.pairs.top;
    for (const yaml_node_pair_t *pair = yaml->data.mapping.pairs.start; pair < end; pair++) {
        const yaml_node_t *yaml_key = node_at(builder, pair->key);
        const char *key = plain_text(yaml_key);
        if (key && previous && is_stray_fraction(builder, pair))
            return tw_reject_decimal_comma(builder->reader, previous, key);
        if (!key || strcmp(key, "<<") != 0) {
            previous = add_pair(builder, pair, map, keys);
            if (!previous)
                return false;
        } else if (merged) {
            return TW_REJECT(builder->reader,
                             tw_source_mark(builder->source, yaml_key->start_mark, map->mark.path),
                             "duplicate key <<; merge several maps as <<: [*first, *second]");
        } else {
            merged = node_at(builder, pair->value);
        }
    }
    const TwNode *other = merged ? build(builder, merged, map->mark.path) : NULL;
    return !merged || (other && tw_node_merge(builder->reader, map, other));
}

static bool fill(Builder *builder, const yaml_node_t *yaml, TwNode *node)
{
    static const char standard[] = "tag:yaml.org,2002:";
    const char *tag = (const char *)yaml->tag;
    if (strncmp(tag, standard, sizeof standard - 1) != 0)
        return TW_REJECT(builder->reader, node->mark, "the tag %s has no meaning here", tw_quote(tag).chars);
    if (yaml->type == YAML_SCALAR_NODE)
        return fill_scalar(builder, yaml, node);
    if (builder->depth > TW_MAX_NESTING)
        return TW_REJECT(builder->reader, node->mark,
                         "nested too deeply, or an alias contains itself; at most %d levels are allowed",
                         TW_MAX_NESTING);
    if (yaml->type == YAML_SEQUENCE_NODE)
        return fill_list(builder, yaml, node);
    void *keys = NULL;
    const bool filled = fill_map(builder, yaml, node, &keys);
    tdestroy(keys, keep_entry);
    return filled;
}

static TwNode *build(Builder *builder, const yaml_node_t *yaml, const char *path)
{
    const TwMark mark = tw_source_mark(builder->source, yaml->start_mark, path);
    if (!spend(builder, sizeof(TwNode) + strlen(path), mark))
        return NULL;
    TwNode *node = tw_reader_allocate(builder->reader, 1, sizeof *node);
    if (!node)
        return NULL;
    *node = (TwNode){.text = "", .mark = mark, .key_mark = mark};
    builder->depth++;
    const bool filled = fill(builder, yaml, node);
    builder->depth--;
    return filled ? node : NULL;
}
// NOLINTEND(misc-no-recursion)

TwNode *tw_tree_read(TwReader *reader, const TwSource *source)
{
    Builder builder = {.reader = reader, .source = source};
    if (!tw_load_document(reader, source, &builder.document))
        return NULL;
    const yaml_node_t nothing = {
        .type = YAML_SCALAR_NODE,
        .tag = (yaml_char_t *)YAML_NULL_TAG,
        .data.scalar = {.value = (yaml_char_t *)"", .style = YAML_PLAIN_SCALAR_STYLE},
    };
    const yaml_node_t *yaml = yaml_document_get_root_node(&builder.document);
    TwNode *root = build(&builder, yaml ? yaml : &nothing, source->mark.path);
    yaml_document_delete(&builder.document);
    return root;
}

TwNode *tw_tree_read_at(TwReader *reader, const char *text, TwMark mark)
{
    return tw_tree_read(reader, &(TwSource){.text = text, .n_bytes = strlen(text), .mark = mark});
}
