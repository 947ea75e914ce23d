#include "host/cli/nearest.h"

#include "base/text.h"

#include <stdio.h>

Nearest nearest_to(const char *typed)
{
    return (Nearest){.typed = typed};
}

void nearest_consider(Nearest *nearest, const char *name)
{
    if (!tw_is_better_guess(nearest->typed, name, nearest->name))
        return;
    nearest->name = name;
    snprintf(nearest->hint, sizeof nearest->hint, "; did you mean '%s'?", name);
}
