// Text from users, in messages: for the library and its hosts alike.
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum {
    TW_COMPARED_BYTES = 48
};

// The bytes of the control character that the text starts with; 0 if it starts with none.
static inline size_t tw_control_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x20 || bytes[0] == 0x7F)
        return 1;
    if (bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] <= 0x9F)
        return 2;
    if (bytes[0] == 0xE2 && bytes[1] == 0x80 && (bytes[2] == 0xA8 || bytes[2] == 0xA9))
        return 3;  // The line and paragraph separators.
    return 0;
}

// The bytes of the character that the text starts with; 0 if that is a control character, or not UTF-8.
static inline size_t tw_printable_length(const char *text)
{
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (tw_control_length(text) > 0)
        return 0;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return bytes[0] < 0x80;
    const size_t n = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    unsigned code = bytes[0] & (0x7FU >> n);
    for (size_t i = 1; i < n; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    return code >= least[n] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? n : 0;
}

// Leaves one line of UTF-8, by putting the stand-in for every other byte.
static inline void tw_make_printable(char *text, char stand_in)
{
    while (*text) {
        const size_t n = tw_printable_length(text);
        if (n == 0)
            *text++ = stand_in;
        text += n;
    }
}

static inline size_t tw_least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline bool tw_same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// The insertions, deletions, replacements and swaps of neighbours that turn one text into the other.
static inline size_t tw_edit_distance(const char *a, const char *b)
{
    const size_t n_a = strnlen(a, TW_COMPARED_BYTES), n_b = strnlen(b, TW_COMPARED_BYTES);
    size_t cost[TW_COMPARED_BYTES + 1][TW_COMPARED_BYTES + 1] = {{0}};
    for (size_t i = 0; i <= n_a; i++) {
        for (size_t j = 0; j <= n_b; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const size_t replace = cost[i - 1][j - 1] + !tw_same_letter(a[i - 1], b[j - 1]);
            cost[i][j] = tw_least(replace, tw_least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && tw_same_letter(a[i - 1], b[j - 2]) && tw_same_letter(a[i - 2], b[j - 1]))
                cost[i][j] = tw_least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[n_a][n_b];
}

// Whether `name` may be what was meant, and sooner than `best`, which may be NULL. An option's dashes do not
// count.
static inline bool tw_is_better_guess(const char *written, const char *name, const char *best)
{
    written += strspn(written, "-");
    name += strspn(name, "-");
    const size_t n_written = strnlen(written, TW_COMPARED_BYTES), n_name = strnlen(name, TW_COMPARED_BYTES);
    const size_t distance = tw_edit_distance(written, name);
    const bool contained =
        tw_least(n_written, n_name) >= 3 && (strcasestr(name, written) || strcasestr(written, name));
    return (contained || 2 * distance <= n_written || 2 * distance <= n_name) &&
           (!best || distance < tw_edit_distance(written, best + strspn(best, "-")));
}
