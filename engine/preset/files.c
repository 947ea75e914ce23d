// Files that a preset names. They are looked for beside it, and read with it.
#include "engine/import/import.h"
#include "engine/preset/drawing.h"
#include "engine/preset/pack.h"
#include "engine/preset/shipped.h"
#include "engine/preset/values.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHIPPED "shipped:"  // Starts the path of an embedded file.

enum {
    MAX_PNG_MEGABYTES = 64
};

static bool is_shipped(const char *path)
{
    return strncmp(path, SHIPPED, strlen(SHIPPED)) == 0;
}

// The path is absolute, so that the preset's JSON finds the file from anywhere.
bool tw_read_file_name(TwReader *reader, const TwNode *node, TwFile *file)
{
    const char *preset = reader->origin, *slash = strrchr(preset, '/');
    const bool relative = node->text[0] != '/';
    char here[PATH_MAX];
    const bool from_here = relative && preset[0] != '/' && getcwd(here, sizeof here);
    *file = (TwFile){.name = node->text, .mark = node->mark};
    if (is_shipped(node->text) || reader->pack)
        file->path = node->text;
    else if (reader->shipped && node->mark.line > 0)  // A setting names the user's own file.
        file->path = tw_reader_print(reader, SHIPPED "%s", node->text);
    else
        file->path =
            tw_reader_print(reader, "%s%s%.*s%s", from_here ? here : "", from_here ? "/" : "",
                            relative && slash ? (int)(slash + 1 - preset) : 0, preset, node->spelling);
    return file->path != NULL;
}

static bool read_shipped(TwReader *reader, TwFile *file)
{
    TwHint hint = {.written = file->path + strlen(SHIPPED)};
    for (const TwShipped *shipped = tw_shipped_files; shipped->name; shipped++) {
        if (strcmp(shipped->name, hint.written) == 0) {
            file->bytes = shipped->text;
            file->n_bytes = shipped->n_bytes;
            return true;
        }
        tw_hint_add(&hint, shipped->name);
    }
    return TW_REJECT(reader, file->mark, "no such file is shipped; shipped: %s", tw_hint_text(&hint).chars);
}

static bool reject_unreadable(TwReader *reader, const TwFile *file, int problem)
{
    char reason[128];
    return TW_REJECT(reader, file->mark, "cannot read \"%s\": %s", file->path,
                     strerror_r(problem, reason, sizeof reason));
}

bool tw_read_file(TwReader *reader, TwFile *file, int max_megabytes)
{
    if (reader->pack)
        return tw_pack_read_file(reader, file, max_megabytes);
    if (is_shipped(file->path))
        return read_shipped(reader, file);
    struct stat facts;
    if (stat(file->path, &facts) != 0)
        return reject_unreadable(reader, file, errno);
    if (!S_ISREG(facts.st_mode))
        return TW_REJECT(reader, file->mark, "\"%s\" is not a file", file->path);
    if (facts.st_size > (off_t)max_megabytes << 20)
        return TW_REJECT(reader, file->mark, "\"%s\" is larger than %d MB", file->path, max_megabytes);
    unsigned char *bytes = tw_reader_allocate(reader, (size_t)facts.st_size + 1, 1);
    FILE *stream = bytes ? fopen(file->path, "rbe") : NULL;
    if (!stream)
        return bytes && reject_unreadable(reader, file, errno);
    file->bytes = bytes;
    file->n_bytes = fread(bytes, 1, (size_t)facts.st_size, stream);
    const int problem = ferror(stream) ? errno : 0;
    (void)fclose(stream);
    return problem == 0 || reject_unreadable(reader, file, problem);
}

bool tw_read_drawing(TwReader *reader, TwFile *file, const TwDrawing **drawing)
{
    if (!tw_read_file(reader, file, MAX_PNG_MEGABYTES))
        return false;
    TwInk ink;
    TwDrawing *traced = NULL;
    TwError error = {0};
    TwStatus status = tw_decode_png(file->bytes, file->n_bytes, &ink, &error);
    if (status == TW_OK)
        status = tw_trace(ink, &traced, &error);
    free(ink.pixels);
    if (status != TW_OK) {
        reader->out_of_memory = status == TW_NO_MEMORY;
        return TW_REJECT(reader, file->mark, "\"%s\" %s", file->name, error.message);
    }
    *drawing = traced;
    return tw_reader_adopt(reader, traced);
}

bool tw_read_model(TwReader *reader, const TwFile *file, const TwTriangles **triangles)
{
    TwTriangles *read = NULL;
    TwError error = {0};
    const TwStatus status = reader->pack ? tw_pack_read_model(reader->pack, file->name, &read, &error)
                                         : tw_import(file->path, &read, &error);
    if (status != TW_OK) {
        reader->out_of_memory = status == TW_NO_MEMORY;
        return TW_REJECT(reader, file->mark, "%s", error.message);
    }
    *triangles = read;
    return tw_reader_adopt(reader, read);
}
