// A control's `set`: the paths that it moves, and its two ends for each.
#include "engine/preset/values.h"

#include <string.h>

static const double MAX_FACTOR = 1000;

// Takes the next key off the path, and finds it among the fields.
static const TwField *take_field(TwReader *reader, const TwField *fields, int type, const char *noun,
                                 char **path, TwMark mark)
{
    const char *key = strsep(path, ".");
    const TwField *field = tw_field_find(fields, key, type);
    if (!field)
        (void)tw_reject_key(reader, fields, type, noun, key, mark);
    return field;
}

// Takes "part.key" off the path.
static const TwField *take_part_field(TwReader *reader, const TwSection *section, char **path,
                                      TwTarget *target)
{
    const TwMark mark = target->mark;
    TwHint name = {.written = strsep(path, ".")};
    const int index = tw_section_search(section, reader->preset, &name);
    if (index < 0) {
        tw_explain_at(reader->error, mark, "there is no %s named %s; allowed: %s", section->noun,
                      tw_quote(name.written).chars, tw_hint_text(&name).chars);
        return NULL;
    }
    if (!*path) {
        tw_explain_at(reader->error, mark, "this is a whole %s; name one of its values", section->noun);
        return NULL;
    }
    target->owner = (TwOwner)(section - tw_sections);
    target->part = index;
    const int type = tw_part_type(section, tw_section_part(section, reader->preset, index));
    return take_field(reader, section->fields, type, section->types ? section->types[type] : section->noun,
                      path, mark);
}

static const TwField *resolve(TwReader *reader, TwTarget *target)
{
    TwText copy = {0};
    tw_text_add(&copy, "%s", target->path);
    char *path = copy.chars;
    const TwField *field = take_field(reader, tw_preset_fields, TW_ANY_TYPE, "preset", &path, target->mark);
    if (field && path && field->kind == TW_KIND_PARTS)
        field = take_part_field(reader, tw_section_find(field->name), &path, target);
    if (!field)
        return NULL;
    target->value = tw_value_named(field->name);
    const char *reason = path && target->value != TW_N_VALUES
                             ? "a value moves as a whole; end the path at its key"
                             : tw_why_unmovable(reader->preset, target);
    if (!reason)
        return field;
    tw_explain_at(reader->error, target->mark, "a control cannot move this: %s", reason);
    return NULL;
}

// What the end of a knob may be, for a value of this field.
static TwField end_field(const TwField *field)
{
    const double span = field->max - field->min;
    if (field->flags & TW_FIELD_ADDITIVE)
        return (TwField){.kind = TW_KIND_NUMBER, .units = field->units, .min = -span, .max = span};
    return (TwField){.kind = TW_KIND_NUMBER, .min = field->min > 0 ? 1 / MAX_FACTOR : 0, .max = MAX_FACTOR};
}

static bool read_target(TwReader *reader, const TwNode *entry, TwTarget *target)
{
    *target = (TwTarget){.path = entry->key, .mark = entry->key_mark, .owner = TW_OWNER_PRESET};
    const TwField *field = resolve(reader, target);
    if (!field)
        return false;
    target->adds = field->flags & TW_FIELD_ADDITIVE;
    target->min = field->min;
    target->max = field->max;
    if (entry->kind != TW_NODE_LIST || entry->n_entries != 2)
        return tw_check_commas(reader, entry) &&
               TW_REJECT(reader, entry->mark, "a control has two ends; allowed: %s",
                         target->adds ? "two amounts to add, such as [-0.1, 0.1]"
                                      : "two factors, such as [0.25, 4]");
    const TwField end = end_field(field);
    TwQuantity low;
    TwQuantity high;
    if (!tw_read_quantity(reader, &end, entry->first, &low) ||
        !tw_read_quantity(reader, &end, entry->first->next, &high))
        return false;
    target->ends[0] = low.value;
    target->ends[1] = high.value;
    return true;
}

bool tw_read_targets(TwReader *reader, const TwField *field, const TwNode *node, TwTargets *targets)
{
    if (node->kind != TW_NODE_MAP)
        return tw_reject_value(reader, field, node);
    if (node->n_entries == 0 || node->n_entries > TW_MAX_TARGETS)
        return TW_REJECT(reader, node->mark, "found %d paths; allowed: 1 to %d", node->n_entries,
                         TW_MAX_TARGETS);
    TwTarget *target = tw_reader_allocate(reader, (size_t)node->n_entries, sizeof *target);
    if (!target)
        return false;
    *targets = (TwTargets){target, node->n_entries};
    for (const TwNode *entry = node->first; entry; entry = entry->next)
        if (!read_target(reader, entry, target++))
            return false;
    return true;
}
