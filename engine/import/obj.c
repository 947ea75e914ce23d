// assimp drops a line that it does not recognise, which loses a material or misnumbers the later vertices.
#include "engine/import/obj.h"

#include "engine/import/opener.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// A library of materials holds only their looks, and should change nothing by being there, missing or
// damaged. Objects and groups mean nothing here, and take assimp quadratic time.
static bool is_unwanted(const char *line)
{
    return starts_with(line, "mtllib") || *line == 'o' || *line == 'g';
}

// Without its indent or a comment at its end, and with a 0 before a vertex's bare decimal point. Returns the
// copy's end.
static char *copy_line(const char *line, const char *end, char *copy)
{
    const char *word = line + strspn(line, " \t");
    if (isalpha((unsigned char)*word))  // Otherwise it may go on from a line that ends in a backslash.
        line = word;
    if (is_unwanted(line))  // Its backslash stays, to take the next line with it.
        return stpcpy(copy, end[-1] == '\\' ? "#\\" : "");
    const bool names_material = starts_with(line, "usemtl");
    for (const char *at = line; at < end; at++) {
        const bool starts_word = at > line && isblank((unsigned char)at[-1]);
        if (starts_word && *at == '#' && !names_material)
            break;
        if (starts_word && *at == '.' && *line == 'v')
            *copy++ = '0';
        *copy++ = *at;
    }
    return copy;
}

// Returns the copy's length, which is at most twice the text's.
static size_t copy_lines(const char *text, size_t n_bytes, char *copy)
{
    const char *line = text + (starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    char *next = copy;
    while (line < text + n_bytes) {
        const char *end = line + strcspn(line, "\r\n");
        next = copy_line(line, end, next);
        *next++ = '\n';
        line = end + (starts_with(end, "\r\n") ? 2 : 1);
    }
    return (size_t)(next - copy);
}

char *tw_obj_read(const char *path, size_t *n_bytes)
{
    FILE *file = tw_open_part(path, n_bytes);
    if (!file)
        return NULL;
    char *text = calloc(*n_bytes + 1, 1);
    const size_t n_read = text ? fread(text, 1, *n_bytes, file) : 0;
    char *copy = text && !ferror(file) ? malloc(2 * n_read + 1) : NULL;
    if (copy)
        *n_bytes = copy_lines(text, n_read, copy);
    free(text);
    fclose(file);
    return copy;
}
