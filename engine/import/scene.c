#include "engine/import/scene.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/import/obj.h"
#include "engine/import/opener.h"

#include <assimp/cimport.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

// The second applies the unit of an FBX file, which is usually the centimetre.
static const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_GlobalScale;

// By a word of the name of assimp's reader, which goes by a file's content too.
static const struct {
    const char *word;
    TwUnread unread;
} partly_read[] = {
    {"3mf", {.unit = true, .names = true}},
    {"AMF", {.unit = true, .names = true}},
    {"X3D", {.unit = true, .names = true}},
    {"DXF", {.unit = true, .names = true}},
    {"Open Game Engine", {.unit = true, .names = true}},
    {"3DS", {.unit = true}},
};

TwUnread tw_scene_unread(const struct aiScene *scene)
{
    const struct aiMetadata *facts = scene->mMetaData;
    const char *reader = "";
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++)
        if (strcmp(facts->mKeys[i].data, AI_METADATA_SOURCE_FORMAT) == 0 &&
            facts->mValues[i].mType == AI_AISTRING)
            reader = ((const struct aiString *)facts->mValues[i].mData)->data;
    for (size_t i = 0; i < sizeof partly_read / sizeof *partly_read; i++)
        if (strstr(reader, partly_read[i].word))
            return partly_read[i].unread;
    return (TwUnread){0};
}

// Passes on a scene, or explains why there is none.
static const struct aiScene *explained(const struct aiScene *scene, const char *path, TwError *error)
{
    if (!scene) {
        char reason[256];
        (void)snprintf(reason, sizeof reason, "%s", aiGetErrorString());
        tw_make_printable(reason, ' ');
        tw_explain(error, "\"%s\" cannot be read as a 3-D model (%s); export it again, as OBJ or glTF", path,
                   strstr(reason, "bad_alloc") ? "it is damaged, or needs too much memory" : reason);
    }
    return scene;
}

// From `obj`, if that has been read.
static const struct aiScene *import(const char *path, const char *obj, size_t n_bytes, TwError *error)
{
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene =
        obj ? aiImportFileFromMemoryWithProperties(obj, (unsigned)n_bytes, steps, "obj", options)
            : aiImportFileExWithProperties(path, steps, tw_opener(), options);
    aiReleasePropertyStore(options);
    return explained(scene, path, error);
}

const struct aiScene *tw_scene_flatten(const struct aiScene *scene, const char *path, TwError *error)
{
    return explained(aiApplyPostProcessing(scene, aiProcess_PreTransformVertices), path, error);
}

const struct aiScene *tw_scene_read(const char *path, TwError *error)
{
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".obj") != 0)
        return import(path, NULL, 0, error);
    size_t n_bytes = 0;
    char *obj = tw_obj_read(path, &n_bytes);
    if (!obj)
        tw_explain(error, "cannot read \"%s\": %s", path, strerror(errno));
    const struct aiScene *scene = obj ? import(path, obj, n_bytes, error) : NULL;
    free(obj);
    return scene;
}
