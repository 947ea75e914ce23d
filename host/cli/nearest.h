// Guessing which known name a mistyped one meant.
#pragma once

typedef struct Nearest {
    const char *typed;
    const char *name;  // The best so far; NULL if none is close.
    char hint[96];     // "; did you mean 'NAME'?", or empty.
} Nearest;

Nearest nearest_to(const char *typed);

void nearest_consider(Nearest *nearest, const char *name);
