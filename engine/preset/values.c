// One value of each kind: names, switches, keys and materials here; numbers and curves in their own files.
#include "engine/preset/values.h"

#include <string.h>
#include <strings.h>

bool tw_reject_key(TwReader *reader, const TwField *fields, int type, const char *noun, const char *key,
                   TwMark mark)
{
    TwHint hint = {.written = key};
    for (const TwField *field = fields; field->name; field++)
        if (tw_field_find(fields, field->name, type) == field)
            tw_hint_add(&hint, field->name);
    if (tw_field_find(fields, key, TW_ANY_TYPE))
        return TW_REJECT(reader, mark, "this %s does not take %s; allowed: %s", noun, key, hint.names.chars);
    const char *colon = strchr(key, ':');
    if (colon && colon[1])
        return TW_REJECT(reader, mark, "unknown key; put a space after the colon");
    return TW_REJECT(reader, mark, "unknown key; allowed: %s", tw_hint_text(&hint).chars);
}

bool tw_check_keys(TwReader *reader, const TwField *fields, int type, const char *noun, const TwNode *map)
{
    // Null is "left out", so it may cancel a key that was merged in from a part of another type.
    for (const TwNode *entry = map->first; entry; entry = entry->next)
        if (!tw_field_find(fields, entry->key, entry->kind == TW_NODE_NULL ? TW_ANY_TYPE : type))
            return tw_reject_key(reader, fields, type, noun, entry->key, entry->key_mark);
    return true;
}

// The index of a word in a list that ends in NULL, in any letter case; -1 if it is not there.
static int find_word(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

static bool read_text(TwReader *reader, const TwField *field, const TwNode *node, const char **text)
{
    *text = node->text;
    return node->kind == TW_NODE_TEXT || tw_reject_value(reader, field, node);
}

static bool read_switch(TwReader *reader, const TwField *field, const TwNode *node, bool *on)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    const int index = find_word(words, node->text);
    *on = index % 2 == 1;
    return index >= 0 || tw_reject_value(reader, field, node);
}

static bool read_choice(TwReader *reader, const TwField *field, const TwNode *node, int *choice)
{
    *choice = find_word(field->choices, node->text);
    return *choice >= 0 || tw_reject_value(reader, field, node);
}

// A name without an extension is taken for a slip.
static bool read_shape(TwReader *reader, const TwField *field, const TwNode *node, TwBodySpec *body)
{
    if (!strchr(node->text, '.'))
        return read_choice(reader, field, node, (int *)&body->shape);
    body->shape = TW_SHAPE_FILE;
    return tw_read_file_name(reader, node, &body->file) &&
           (body->type == TW_BODY_ROOM ? tw_read_model(reader, &body->file, &body->triangles)
                                       : tw_read_drawing(reader, &body->file, &body->drawing));
}

static bool read_number(TwReader *reader, const TwField *field, const TwNode *node, void *value)
{
    TwQuantity quantity;
    if (!tw_read_quantity(reader, field, node, &quantity))
        return false;
    if (field->kind == TW_KIND_INTEGER)
        *(int *)value = (int)quantity.value;
    else
        *(double *)value = quantity.value;
    return true;
}

static bool read_body_name(TwReader *reader, const TwNode *node, int *body)
{
    TwHint hint = {.written = node->text};
    *body = tw_section_search(tw_section_find("bodies"), reader->preset, &hint);
    return *body >= 0 || TW_REJECT(reader, node->mark, "%s is not a body; allowed: %s",
                                   tw_node_describe(node).chars, tw_hint_text(&hint).chars);
}

// The key written from `start` up to `end`, spaces aside; -1 if there is none.
static int parse_key_between(const char *start, const char *end)
{
    start += start < end && start[0] == ' ';
    end -= start < end && end[-1] == ' ';
    TwText text = {0};
    tw_text_add(&text, "%.*s", (int)(end - start), start);
    return tw_key_parse(text.chars);
}

static bool read_key_range(TwReader *reader, const TwField *field, const TwNode *node, bool keys[TW_KEYS])
{
    const char *end = node->text + strlen(node->text);
    const char *dots = strstr(node->text, "..");
    const int low = parse_key_between(node->text, dots ? dots : end);
    const int high = dots ? parse_key_between(dots + 2, end) : low;
    if (low < 0 || high < 0)
        return tw_reject_value(reader, field, node);
    if (low > high)
        return TW_REJECT(reader, node->mark, "%s runs downward; put the lower key first",
                         tw_quote(node->text).chars);
    for (int key = low; key <= high; key++)
        keys[key] = true;
    return true;
}

static bool read_keys(TwReader *reader, const TwField *field, const TwNode *node, bool keys[TW_KEYS])
{
    if (node->kind != TW_NODE_LIST)
        return read_key_range(reader, field, node, keys);
    for (const TwNode *entry = node->first; entry; entry = entry->next)
        if (!read_key_range(reader, field, entry, keys))
            return false;
    return true;
}

const char *tw_after_name(const char *text, const char *name)
{
    static const char separators[] = " -_";
    for (;; text++, name++) {
        text += strspn(text, separators);
        name += strspn(name, separators);
        if (!*name)
            return text;
        if (!tw_same_letter(*text, *name))
            return NULL;
    }
}

static const TwNamedMaterial *find_material(TwHint *name)
{
    const char *spelling = strcasecmp(name->written, "aluminum") == 0 ? "aluminium" : name->written;
    for (const TwNamedMaterial *material = tw_materials; material->name; material++) {
        const char *rest = tw_after_name(spelling, material->name);
        if (rest && !*rest)
            return material;
        tw_hint_add(name, material->name);
    }
    return NULL;
}

static bool read_material(TwReader *reader, const TwField *field, const TwNode *node, TwMaterial *material)
{
    const bool is_map = node->kind == TW_NODE_MAP;
    TwHint hint = {.written = is_map ? field->fallback : node->text};
    const TwNamedMaterial *base = find_material(&hint);
    if (!base)
        return TW_REJECT(reader, node->mark,
                         "%s is not a material; allowed: {youngs_modulus, density, poisson}, %s",
                         tw_node_describe(node).chars, tw_hint_text(&hint).chars);
    if (is_map && !tw_check_keys(reader, tw_material_fields, TW_ANY_TYPE, "material", node))
        return false;
    for (int i = 0; tw_material_fields[i].name; i++) {
        const TwField *property = &tw_material_fields[i];
        const TwNode *entry = tw_node_find(node, property->name);
        TwCurve *curve = (TwCurve *)((char *)material + property->offset);
        curve->mark = node->mark;
        if (entry && entry->kind != TW_NODE_NULL
                ? !tw_read_curve(reader, property, entry, curve)
                : base->values[i] > 0 && !tw_constant_curve(reader, base->values[i], curve))
            return false;
    }
    return true;
}

bool tw_read_value(TwReader *reader, const TwField *field, const TwNode *node, const TwBodySpec *body,
                   void *part)
{
    void *value = (char *)part + field->offset;
    switch (field->kind) {
    case TW_KIND_TEXT:
        return read_text(reader, field, node, value);
    case TW_KIND_SWITCH:
        return read_switch(reader, field, node, value);
    case TW_KIND_INTEGER:
    case TW_KIND_NUMBER:
        return read_number(reader, field, node, value);
    case TW_KIND_CHOICE:
        return read_choice(reader, field, node, value);
    case TW_KIND_BODY:
        return read_body_name(reader, node, value);
    case TW_KIND_KEYS:
        return read_keys(reader, field, node, value);
    case TW_KIND_CURVE:
    case TW_KIND_PITCH:
        return tw_read_curve(reader, field, node, value);
    case TW_KIND_COURSE:
        return tw_read_course(reader, field, node, part);
    case TW_KIND_SIZE:
    case TW_KIND_CELLS:
    case TW_KIND_RATIOS:
    case TW_KIND_POSITION:
        return tw_read_vector(reader, field, node, body, value);
    case TW_KIND_MATERIAL:
        return read_material(reader, field, node, value);
    case TW_KIND_SHAPE:
        return read_shape(reader, field, node, part);
    case TW_KIND_TUNING:
        return tw_read_tuning(reader, field, node, value);
    case TW_KIND_ABSORPTION:
        return tw_read_absorption(reader, field, node, node->mark, part);
    case TW_KIND_TARGETS:
        return tw_read_targets(reader, field, node, value);
    case TW_KIND_PARTS:
        break;
    }
    return tw_reject_value(reader, field, node);
}
