// Devices and ports are named by their number in a list, or by part of their name.
#pragma once

#include <stdlib.h>
#include <string.h>

// The number that the text is, or -1 if it is a name.
static inline int tw_list_number(const char *text)
{
    const size_t n_digits = strspn(text, "0123456789");
    return n_digits > 0 && n_digits < 4 && !text[n_digits] ? (int)strtol(text, NULL, 10) : -1;
}
