#include "engine/import/reader.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/import/budget.h"
#include "engine/import/polygon.h"
#include "engine/import/scene.h"
#include "engine/import/vectors.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// What assimp's readers call a material that the file does not name.
static const char *const no_names[] = {"", AI_DEFAULT_MATERIAL_NAME, "(null)"};

// Bytes that are not UTF-8 are spelled as in %E9, so that names in an older encoding stay apart.
static struct aiString as_text(const char *bytes)
{
    struct aiString text = {0};
    while (*bytes && text.length + sizeof "%FF" < sizeof text.data) {
        const size_t n = tw_printable_length(bytes) + tw_control_length(bytes);
        char *end = text.data + text.length;
        text.length += (unsigned)(n > 0 ? sprintf(end, "%.*s", (int)n, bytes)
                                        : sprintf(end, "%%%02X", (unsigned char)*bytes));
        bytes += n > 0 ? n : 1;
    }
    tw_make_printable(text.data, ' ');
    return text;
}

static struct aiString material_name(const struct aiScene *scene, const struct aiMesh *mesh)
{
    struct aiString name = {0};
    aiGetMaterialString(scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME, &name);
    name = as_text(name.data);
    for (size_t i = 0; i < sizeof no_names / sizeof *no_names; i++)
        if (strcmp(name.data, no_names[i]) == 0)
            return (struct aiString){sizeof "default" - 1, "default"};
    return name;
}

// `text` is where the next name is stored.
static int find_or_add_material(TwTriangles *triangles, const char *name, char **text)
{
    for (int i = 0; i < triangles->n_materials; i++)
        if (strcmp(triangles->materials[i], name) == 0)
            return i;
    triangles->materials[triangles->n_materials] = *text;
    *text = stpcpy(*text, name) + 1;
    return triangles->n_materials++;
}

// Points and lines have none.
static size_t count_triangles(const struct aiMesh *mesh)
{
    size_t n = 0;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++)
        n += face->mNumIndices > 2 ? face->mNumIndices - 2 : 0;
    return n;
}

// False if memory runs out.
static bool cut_faces(const struct aiMesh *mesh, TwTriangle *next)
{
    _Static_assert(sizeof *mesh->mVertices == sizeof(float[3]), "assimp's numbers must be floats");
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices < 3)
            continue;
        if (!tw_triangulate((const float(*)[3])mesh->mVertices, face->mIndices, (int)face->mNumIndices, next))
            return false;
        next += face->mNumIndices - 2;
    }
    return true;
}

// Keeps the triangles that have an area. TW_BAD_FILE if a corner is not finite.
static TwStatus add_mesh(TwTriangles *triangles, const struct aiScene *scene, const struct aiMesh *mesh,
                         char **text)
{
    TwTriangle *first = &triangles->items[triangles->n_items], *end = first + count_triangles(mesh);
    if (!cut_faces(mesh, first))
        return TW_NO_MEMORY;
    const struct aiString name = material_name(scene, mesh);
    int material = -1;
    for (TwTriangle *triangle = first; triangle < end; triangle++) {
        double normal[3];
        const double area = tw_triangle_area(triangle, (const double[]){1, 1, 1}, normal);
        if (!isfinite(area))
            return TW_BAD_FILE;
        if (area == 0)
            continue;
        if (material < 0)
            material = find_or_add_material(triangles, name.data, text);
        triangle->material = material;
        triangles->items[triangles->n_items++] = *triangle;
    }
    return TW_OK;
}

// The header, then the names' pointers, the triangles and the names' text.
static TwTriangles *allocate(const struct aiScene *scene, size_t n_items, char **text)
{
    size_t n_bytes = sizeof(TwTriangles) + n_items * sizeof(TwTriangle);
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        n_bytes += sizeof(char *) + material_name(scene, scene->mMeshes[i]).length + 1;
    TwTriangles *triangles = calloc(1, n_bytes);
    if (!triangles)
        return NULL;
    triangles->materials = (const char **)(triangles + 1);
    triangles->items = (TwTriangle *)(triangles->materials + scene->mNumMeshes);
    *text = (char *)(triangles->items + n_items);
    return triangles;
}

static TwStatus convert(const struct aiScene *scene, const char *path, TwTriangles **result, TwError *error)
{
    size_t n_items = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        n_items += count_triangles(scene->mMeshes[i]);
    char *text;
    TwTriangles *triangles = allocate(scene, n_items, &text);
    if (!triangles)
        return TW_OUT_OF_MEMORY(error);
    TwStatus status = TW_OK;
    for (unsigned i = 0; i < scene->mNumMeshes && status == TW_OK; i++)
        status = add_mesh(triangles, scene, scene->mMeshes[i], &text);
    if (status != TW_OK || triangles->n_items == 0) {
        free(triangles);
        if (status == TW_NO_MEMORY)
            return TW_OUT_OF_MEMORY(error);
        return TW_FAIL(error, TW_BAD_FILE, "\"%s\" has %s", path,
                       status == TW_OK ? "no surfaces; export its faces too"
                                       : "a coordinate that is not a finite number");
    }
    tw_triangles_bound(triangles);
    triangles->unread = tw_scene_unread(scene);
    *result = triangles;
    return TW_OK;
}

// Counts each use of a mesh, and stops once they are too many.
// NOLINTNEXTLINE(misc-no-recursion): assimp has recursed as deep to make the nodes.
static size_t count_used(const struct aiScene *scene, const struct aiNode *node, size_t n)
{
    for (unsigned i = 0; i < node->mNumMeshes && n <= TW_MAX_TRIANGLES; i++)
        n += count_triangles(scene->mMeshes[node->mMeshes[i]]);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        n = count_used(scene, node->mChildren[i], n);
    return n;
}

static TwStatus check_size(const struct aiScene *scene, const char *path, TwError *error)
{
    for (unsigned m = 0; m < scene->mNumMeshes; m++)
        for (unsigned f = 0; f < scene->mMeshes[m]->mNumFaces; f++)
            if (scene->mMeshes[m]->mFaces[f].mNumIndices > TW_MAX_CORNERS)
                return TW_FAIL(error, TW_BAD_FILE,
                               "\"%s\" has a face with over %d corners; export it as triangles", path,
                               TW_MAX_CORNERS);
    if (scene->mNumMaterials > TW_MAX_MATERIALS)
        return TW_FAIL(error, TW_BAD_FILE, "\"%s\" has over %d materials; merge some", path,
                       TW_MAX_MATERIALS);
    const size_t n_items = count_used(scene, scene->mRootNode, 0);
    if (n_items > TW_MAX_TRIANGLES)
        return TW_FAIL(error, TW_BAD_FILE,
                       "\"%s\" has over %d triangles, counting each copy of an object; simplify it", path,
                       TW_MAX_TRIANGLES);
    tw_budget_add((double)n_items * sizeof(TwTriangle));
    return TW_OK;
}

TwStatus tw_read_triangles(const char *path, TwTriangles **triangles, TwError *error)
{
    const struct aiScene *scene = tw_scene_read(path, error);
    TwStatus status = scene ? check_size(scene, path, error) : TW_BAD_FILE;
    if (status == TW_OK) {
        scene = tw_scene_flatten(scene, path, error);
        status = scene ? convert(scene, path, triangles, error) : TW_BAD_FILE;
    }
    aiReleaseImport(scene);
    return status;
}
