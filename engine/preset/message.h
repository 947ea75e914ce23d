// The pieces of an error message, and the locale in which numbers are read and written.
#pragma once

#include "base/text.h"
#include "engine/preset/preset.h"

#include <locale.h>

// Text that stops growing when it is full. All zeros is empty.
typedef struct TwText {
    char chars[640];
} TwText;

__attribute__((format(printf, 2, 3))) void tw_text_add(TwText *text, const char *format, ...);

// The start of a text from outside, in quotes.
TwText tw_quote(const char *text);

// Collects the names that would have been right in place of `written`. The rest starts as zeros.
typedef struct TwHint {
    const char *written;
    TwText names;
    bool shortened;
    const char *nearest;  // NULL if none is near.
} TwHint;

void tw_hint_add(TwHint *hint, const char *name);

// "a, b, c; did you mean b?"
TwText tw_hint_text(const TwHint *hint);

// Gives this thread alone the C locale. Returns what tw_locale_restore() takes; 0 if memory ran out.
locale_t tw_locale_use_c(void);
void tw_locale_restore(locale_t previous);
