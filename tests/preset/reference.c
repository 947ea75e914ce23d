// `preset_reference check|write MANUAL`: compares or replaces the tables that end the manual.
#include "engine/preset/schema.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char MARKER[] =
    "<!-- The rest is generated from engine/preset/table.c by the target preset_docs. -->\n";

static void print_types(FILE *out, const TwField *field, const char *const *types)
{
    const char *separator = " ";
    for (int type = 0; field->types && types[type]; type++) {
        if (tw_field_applies(field, type)) {
            fprintf(out, "%s%s", separator, types[type]);
            separator = ", ";
        }
    }
    fputs(field->types ? " |" : " all |", out);
}

static void print_default(FILE *out, const TwField *field)
{
    if (field->room_fallback)
        fprintf(out, " `%s` on a string, `%s` on a surface, `%s` in a room |", field->fallback,
                field->surface_fallback, field->room_fallback);
    else if (field->surface_fallback)
        fprintf(out, " `%s` on a string, else `%s` |", field->fallback, field->surface_fallback);
    else if (field->fallback)
        fprintf(out, " `%s` |", field->fallback);
    else
        fprintf(out, " %s |", field->flags & TW_FIELD_REQUIRED ? "required" : field->otherwise);
}

// For rows of one key.
static bool allows_the_same(const TwField *field, const TwField *other)
{
    return strcmp(field->name, other->name) == 0 &&
           strcmp(tw_field_allowed(field).chars, tw_field_allowed(other).chars) == 0;
}

static void print_fields(FILE *out, const char *title, const TwField *fields, const char *const *types)
{
    fprintf(out, "\n### %c%s\n\n", toupper((unsigned char)title[0]), title + 1);
    fprintf(out, "| Key |%s Allowed | If left out | Meaning |\n", types ? " For |" : "");
    fprintf(out, "|---|---|---|---|%s\n", types ? "---|" : "");
    for (const TwField *field = fields; field->name; field++) {
        fprintf(out, "| `%s` |", field->name);
        if (types)
            print_types(out, field, types);
        fprintf(out, " %s |",
                field > fields && allows_the_same(field, field - 1) ? "the same"
                                                                    : tw_field_allowed(field).chars);
        print_default(out, field);
        fprintf(out, " %s |\n", field->help ? field->help : "The same");
    }
}

static void print_materials(FILE *out)
{
    fputs("\n`tautwave list materials` gives the figures behind these names.\n\nSolids, for `material`:",
          out);
    for (const TwNamedMaterial *material = tw_materials; material->name; material++)
        fprintf(out, " `%s`%s", material->name, material[1].name ? "," : ".\n");
    fputs("\nSurfaces, for a room's [`absorption`](rooms.md#walls-and-air):", out);
    for (const TwAbsorber *absorber = tw_absorbers; absorber->name; absorber++)
        fprintf(out, " `%s`%s", absorber->name, absorber[1].name ? "," : ".\n");
}

static TwText unit_symbols(const TwUnit *units)
{
    TwText text = {0};
    for (const TwUnit *unit = units; unit->symbol; unit++)
        tw_text_add(&text, "%s%s", unit == units ? "" : ", ", unit->symbol);
    return text;
}

// Adds a row for each set of units that `rows` lacks.
static void add_units(TwText *rows, const TwField *fields)
{
    for (const TwField *field = fields; field->name; field++) {
        if (!field->units)
            continue;
        TwText row = {0};
        tw_text_add(&row, "| %s | %s |\n", field->units->symbol, unit_symbols(field->units).chars);
        if (!strstr(rows->chars, row.chars))
            tw_text_add(rows, "%s", row.chars);
    }
}

static void print_reference(FILE *out)
{
    TwText units = {0};
    print_fields(out, "top level", tw_preset_fields, NULL);
    add_units(&units, tw_preset_fields);
    for (const TwSection *section = tw_sections; section->name; section++) {
        print_fields(out, section->name, section->fields, section->types);
        add_units(&units, section->fields);
    }
    print_fields(out, "materials", tw_material_fields, NULL);
    add_units(&units, tw_material_fields);
    print_materials(out);
    fprintf(out, "\n### Units\n\n| A bare number is in | It may be followed by |\n|---|---|\n%s",
            units.chars);
}

static bool write_reference(FILE *manual, long offset)
{
    if (fseek(manual, offset, SEEK_SET) != 0)
        return false;
    print_reference(manual);
    return fflush(manual) == 0 && ftruncate(fileno(manual), ftell(manual)) == 0;
}

static bool matches_reference(const char *tables)
{
    char *expected = NULL;
    size_t n_bytes = 0;
    FILE *out = open_memstream(&expected, &n_bytes);
    if (!out)
        return false;
    print_reference(out);
    const bool same = fclose(out) == 0 && strcmp(tables, expected) == 0;
    free(expected);
    if (!same)
        fputs("The manual's tables differ from engine/preset/table.c. Update them with\n"
              "    cmake --build build --target preset_docs\n",
              stderr);
    return same;
}

int main(int argc, char **argv)
{
    const bool writing = argc == 3 && strcmp(argv[1], "write") == 0;
    FILE *manual = argc == 3 ? fopen(argv[2], writing ? "r+" : "r") : NULL;
    if (!manual) {
        fputs("usage: preset_reference check|write MANUAL, with a manual that can be opened\n", stderr);
        return EXIT_FAILURE;
    }
    char *text = NULL;
    size_t capacity = 0;
    const char *marker = getdelim(&text, &capacity, '\0', manual) > 0 ? strstr(text, MARKER) : NULL;
    bool done = false;
    if (marker) {
        const char *tables = marker + strlen(MARKER);
        done = writing ? write_reference(manual, tables - text) : matches_reference(tables);
    } else {
        fprintf(stderr, "%s lacks the line %s", argv[2], MARKER);
    }
    free(text);
    return fclose(manual) == 0 && done ? EXIT_SUCCESS : EXIT_FAILURE;
}
