// A room's `absorption`: from what was written to the octaves of each wall, or of each material of a model.
#include "engine/import/import.h"
#include "engine/preset/values.h"

#include <ctype.h>
#include <string.h>

static const char *const BOX_WALLS[TW_BOX_WALLS] = {"x0", "x1", "y0", "y1", "z0", "z1"};

// What a modeller adds to the name of a copy, as in "brick.001".
static bool is_copy_number(const char *text)
{
    return text[0] == '.' && text[1] && !text[1 + strspn(text + 1, "0123456789")];
}

// `name` may also be a numbered copy of `known`.
static bool resembles(const char *name, const char *known)
{
    const char *rest = tw_after_name(name, known);
    return rest && (!*rest || is_copy_number(rest));
}

// From the octave at `first` on, each is as the one before.
static void repeat_last(double absorption[TW_OCTAVES], int first)
{
    for (int octave = first; octave < TW_OCTAVES; octave++)
        absorption[octave] = absorption[octave - 1];
}

// If the name is neither `open` nor a shipped material's, fills the hint instead.
static bool take_named(TwHint *name, TwSurface *surface)
{
    if (resembles(name->written, "open")) {
        surface->open = true;
        surface->absorption[0] = 1;
        repeat_last(surface->absorption, 1);
        return true;
    }
    tw_hint_add(name, "open");
    for (const TwAbsorber *absorber = tw_absorbers; absorber->name; absorber++) {
        if (resembles(name->written, absorber->name)) {
            surface->material = absorber->name;
            int n = 0;
            for (; n < TW_OCTAVES && absorber->absorption[n] > 0; n++)
                surface->absorption[n] = absorber->absorption[n];
            repeat_last(surface->absorption, n);
            return true;
        }
        tw_hint_add(name, absorber->name);
    }
    return false;
}

static bool read_octaves(TwReader *reader, const TwField *field, const TwNode *node, TwSurface *surface)
{
    const bool is_list = node->kind == TW_NODE_LIST;
    const int n = is_list ? node->n_entries : 1;
    if (!tw_check_commas(reader, node))
        return false;
    if (n < 1 || n > TW_OCTAVES)
        return TW_REJECT(reader, node->mark, "found %d values; allowed: 1 to %d, for the octaves from 125 Hz",
                         n, TW_OCTAVES);
    const TwField coefficient = {.kind = TW_KIND_NUMBER, .min = field->min, .max = field->max};
    const TwNode *entry = is_list ? node->first : node;
    for (int octave = 0; octave < n; octave++, entry = entry->next) {
        TwQuantity quantity;
        if (!tw_read_quantity(reader, &coefficient, entry, &quantity))
            return false;
        surface->absorption[octave] = quantity.value;
    }
    repeat_last(surface->absorption, n);
    return true;
}

static bool read_surface(TwReader *reader, const TwField *field, const TwNode *node, TwSurface *surface)
{
    surface->mark = node->mark;
    if (node->kind != TW_NODE_TEXT && node->kind != TW_NODE_LIST)
        return TW_REJECT(reader, node->mark, "found %s; allowed: %s", tw_node_describe(node).chars,
                         TW_SURFACE_FORMS);
    if (!isalpha((unsigned char)node->text[0]))
        return read_octaves(reader, field, node, surface);
    TwHint name = {.written = node->text};
    return take_named(&name, surface) ||
           TW_REJECT(reader, node->mark, "%s is not a known material; allowed: a coefficient, a list, %s",
                     tw_quote(node->text).chars, tw_hint_text(&name).chars);
}

// The entry for a surface: with its very name, or else with the longest that it resembles.
static const TwNode *find_entry(const TwNode *map, const char *name)
{
    const TwNode *found = NULL;
    for (const TwNode *entry = map->first; entry; entry = entry->next) {
        if (entry->kind == TW_NODE_NULL || !resembles(name, entry->key))
            continue;
        if (strcmp(entry->key, name) == 0)
            return entry;
        if (!found || strlen(entry->key) > strlen(found->key))
            found = entry;
    }
    return found;
}

// Reads even an entry that no surface will take, so that a mistake in it shows.
static bool check_entry(TwReader *reader, const TwField *field, const TwNode *entry, const TwBodySpec *body)
{
    TwHint hint = {.written = entry->key};
    bool known = resembles("default", entry->key);
    tw_hint_add(&hint, "default");
    for (int i = 0; i < body->absorption.n_items; i++) {
        const char *name = body->absorption.items[i].name;
        known = known || resembles(name, entry->key);
        if (strcmp(name, "default") != 0)
            tw_hint_add(&hint, name);
    }
    if (!known)
        return TW_REJECT(reader, entry->key_mark, "%s has no %s %s%s; allowed: %s",
                         body->triangles ? body->file.name : "a box", body->triangles ? "material" : "wall",
                         tw_quote(entry->key).chars,
                         body->absorption.names_missed ? ", as its format loses their names" : "",
                         tw_hint_text(&hint).chars);
    TwSurface unused = {0};
    return entry->kind == TW_NODE_NULL || read_surface(reader, field, entry, &unused);
}

static bool reject_unknown(TwReader *reader, const TwBodySpec *body, const TwHint *name)
{
    TwText guess = {0};
    if (name->nearest)
        tw_text_add(&guess, "; did you mean %s?", name->nearest);
    return TW_REJECT(reader, body->absorption.mark,
                     "%s has the material %s, which is not a known one; give it an entry here, or add "
                     "`default`%s",
                     body->file.name, tw_quote(name->written).chars, guess.chars);
}

// `map` is NULL if the key was left out.
static bool look_up(TwReader *reader, const TwField *field, const TwNode *map, const TwBodySpec *body,
                    TwSurface *surface)
{
    const TwNode *entry = map ? find_entry(map, surface->name) : NULL;
    TwHint name = {.written = surface->name};
    if (!entry && take_named(&name, surface))
        return true;
    if (!entry && map)
        entry = find_entry(map, "default");
    if (entry)
        return read_surface(reader, field, entry, surface);
    if (map && body->triangles)
        return reject_unknown(reader, body, &name);
    surface->assumed = body->triangles != NULL;
    surface->absorption[0] = TW_DEFAULT_ABSORPTION;
    repeat_last(surface->absorption, 1);
    return true;
}

bool tw_read_absorption(TwReader *reader, const TwField *field, const TwNode *node, TwMark mark,
                        TwBodySpec *body)
{
    const int n = body->triangles ? body->triangles->n_materials : TW_BOX_WALLS;
    TwSurface *surfaces = tw_reader_allocate(reader, (size_t)n, sizeof *surfaces);
    if (!surfaces)
        return false;
    const bool by_name = !node || node->kind == TW_NODE_MAP;
    body->absorption =
        (TwSurfaces){surfaces, n, mark, by_name && body->triangles && body->triangles->unread.names};
    for (int i = 0; i < n; i++)
        surfaces[i] =
            (TwSurface){.name = body->triangles ? body->triangles->materials[i] : BOX_WALLS[i], .mark = mark};

    for (const TwNode *entry = node && by_name ? node->first : NULL; entry; entry = entry->next)
        if (!check_entry(reader, field, entry, body))
            return false;
    for (int i = 0; i < n; i++)
        if (by_name ? !look_up(reader, field, node, body, &surfaces[i])
                    : !read_surface(reader, field, node, &surfaces[i]))
            return false;
    return true;
}
