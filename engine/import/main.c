// tautwave-import MODEL: reads a model for the library.
#include "engine/import/budget.h"
#include "engine/import/reader.h"
#include "engine/import/reply.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool put(FILE *out, const void *bytes, size_t n_bytes)
{
    return fwrite(bytes, 1, n_bytes, out) == n_bytes;
}

static bool put_triangles(FILE *out, const TwTriangles *triangles)
{
    TwImportReply reply = {.version = TW_IMPORT_VERSION,
                           .n_items = triangles->n_items,
                           .n_materials = triangles->n_materials,
                           .unread = triangles->unread};
    memcpy(reply.low, triangles->low, sizeof reply.low);
    memcpy(reply.high, triangles->high, sizeof reply.high);
    for (int i = 0; i < triangles->n_materials; i++)
        reply.n_name_bytes += strlen(triangles->materials[i]) + 1;
    bool written = put(out, &reply, sizeof reply) &&
                   put(out, triangles->items, (size_t)triangles->n_items * sizeof(TwTriangle));
    for (int i = 0; written && i < triangles->n_materials; i++)
        written = put(out, triangles->materials[i], strlen(triangles->materials[i]) + 1);
    return written;
}

int main(int argc, char **argv)
{
    if (argc != 2 || isatty(STDOUT_FILENO)) {
        fputs("tautwave-import is run by Tautwave's library, when a preset names a 3-D model\n", stderr);
        return 2;
    }
    FILE *out = fdopen(dup(STDOUT_FILENO), "wb");
    if (!out || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)  // Some of assimp's readers print.
        return 1;
    tw_budget_start();
    TwTriangles *triangles = NULL;
    TwImportReply failure = {.version = TW_IMPORT_VERSION};
    failure.status = tw_read_triangles(argv[1], &triangles, &failure.error);
    const bool written = triangles ? put_triangles(out, triangles) : put(out, &failure, sizeof failure);
    free(triangles);
    return fclose(out) == 0 && written ? 0 : 1;
}
