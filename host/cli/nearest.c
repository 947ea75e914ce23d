#include "host/cli/nearest.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_NAME = 32
};

// Levenshtein's distance, a row at a time.
static size_t count_edits(const char *typed, const char *name)
{
    const size_t length = strnlen(name, MAX_NAME);
    size_t row[MAX_NAME + 1];
    for (size_t i = 0; i <= MAX_NAME; i++)
        row[i] = i;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            const size_t replace = diagonal + (*typed != name[i - 1]);
            const size_t skip = 1 + (row[i] < row[i - 1] ? row[i] : row[i - 1]);
            diagonal = row[i];
            row[i] = replace < skip ? replace : skip;
        }
    }
    return row[length];
}

Nearest nearest_to(const char *typed)
{
    return (Nearest){.typed = typed};
}

void nearest_consider(Nearest *nearest, const char *name)
{
    const size_t n_edits = count_edits(nearest->typed, name);
    const size_t n_typed = strlen(nearest->typed);
    const int is_start = n_typed >= 4 && strncmp(nearest->typed, name, n_typed) == 0;
    if ((!is_start && 3 * n_edits > strlen(name)) || (nearest->name && n_edits >= nearest->n_edits))
        return;
    nearest->name = name;
    nearest->n_edits = n_edits;
    snprintf(nearest->hint, sizeof nearest->hint, "; did you mean '%s'?", name);
}
