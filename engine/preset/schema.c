#include "engine/preset/schema.h"

#include <string.h>

bool tw_field_applies(const TwField *field, int type)
{
    return field->types == 0 || type == TW_ANY_TYPE || (field->types >> type & 1U);
}

const TwField *tw_field_find(const TwField *fields, const char *name, int type)
{
    for (const TwField *field = fields; field->name; field++)
        if (strcmp(field->name, name) == 0 && tw_field_applies(field, type))
            return field;
    return NULL;
}

bool tw_field_is_whole(const TwField *field)
{
    return field->kind == TW_KIND_INTEGER || field->kind == TW_KIND_CELLS || (field->flags & TW_FIELD_WHOLE);
}

static TwText allowed_numbers(const TwField *field)
{
    TwText text = {0};
    if (tw_field_is_whole(field))
        tw_text_add(&text, field->min < field->max ? "a whole number from " : "only ");
    tw_text_add(&text, "%g", field->min);
    if (field->min < field->max)
        tw_text_add(&text, " to %g", field->max);
    if (field->units)
        tw_text_add(&text, " %s", field->units->symbol);
    if (field->flags & (TW_FIELD_NONE_INFINITE | TW_FIELD_NONE_ABSENT))
        tw_text_add(&text, ", or none");
    if (field->kind == TW_KIND_PITCH)
        tw_text_add(&text, ", a note name, or key");
    if (field->kind == TW_KIND_POSITION)
        tw_text_add(&text, " of the body, or a length with its unit");
    if (field->kind == TW_KIND_RATIOS)
        tw_text_add(&text, ", or a list of up to 3");
    if (field->kind == TW_KIND_COURSE)
        tw_text_add(&text, ", or a list of up to %d", TW_MAX_COURSE);
    return text;
}

TwText tw_field_allowed(const TwField *field)
{
    TwText text = {0};
    switch (field->kind) {
    case TW_KIND_TEXT:
        return (TwText){"text"};
    case TW_KIND_SWITCH:
        return (TwText){"true, false"};
    case TW_KIND_TUNING:
        return (TwText){"a Scala file beside the preset"};
    case TW_KIND_BODY:
        return (TwText){"the name of a body"};
    case TW_KIND_KEYS:
        return (TwText){"keys from 0 to 127, note names and ranges, as in [38, 40, C3..B3]"};
    case TW_KIND_MATERIAL:
        return (TwText){"a material's name, or {youngs_modulus, density, poisson}"};
    case TW_KIND_ABSORPTION:
        return (TwText){TW_SURFACE_FORMS "; or a map of these"};
    case TW_KIND_TARGETS:
        return (TwText){"paths with two ends each, as in {bodies.wire.decay: [0.25, 4]}"};
    case TW_KIND_PARTS:
        tw_text_add(&text, "a map of up to %d named parts", tw_section_find(field->name)->max_parts);
        return text;
    case TW_KIND_CHOICE:
    case TW_KIND_SHAPE:
        for (int i = 0; field->choices[i]; i++)
            tw_text_add(&text, "%s%s", i ? ", " : "", field->choices[i]);
        if (field->kind == TW_KIND_SHAPE)
            tw_text_add(&text, ", or %s",
                        field->types & 1U << TW_BODY_ROOM ? "a model's file such as hall.obj"
                                                          : "a picture such as leaf.png");
        return text;
    default:
        return allowed_numbers(field);
    }
}

const TwSection *tw_section_find(const char *name)
{
    for (const TwSection *section = tw_sections; section->name; section++)
        if (strcmp(section->name, name) == 0)
            return section;
    return NULL;
}

int tw_section_count(const TwSection *section, const TwPreset *preset)
{
    return *(const int *)((const char *)preset + section->count_offset);
}

void *tw_section_part(const TwSection *section, const TwPreset *preset, int index)
{
    char *parts = NULL;
    memcpy(&parts, (const char *)preset + section->parts_offset, sizeof parts);
    return parts + (size_t)index * section->part_size;
}

TwPartHead tw_part_head(const void *part)
{
    TwPartHead head;
    memcpy(&head, part, sizeof head);
    return head;
}

int tw_part_type(const TwSection *section, const void *part)
{
    return section->types ? *(const int *)((const char *)part + section->fields->offset) : TW_ANY_TYPE;
}

int tw_section_search(const TwSection *section, const TwPreset *preset, TwHint *name)
{
    const int count = tw_section_count(section, preset);
    for (int i = 0; i < count; i++)
        if (strcmp(tw_part_head(tw_section_part(section, preset, i)).name, name->written) == 0)
            return i;
    for (int i = 0; i < count; i++)
        tw_hint_add(name, tw_part_head(tw_section_part(section, preset, i)).name);
    return -1;
}
