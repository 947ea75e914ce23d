#include "engine/import/scene.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/import/opener.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

// The second applies the unit of an FBX file, which is usually the centimetre.
static const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_GlobalScale;

typedef struct Text {
    char *bytes;  // With a line feed after the file's, and then a zero.
    unsigned n;
} Text;

// False, with errno set, after a failure.
static bool read_text(const char *path, Text *text)
{
    size_t n_bytes = 0;
    FILE *file = tw_open_part(path, &n_bytes);
    if (!file)
        return false;
    text->bytes = calloc(n_bytes + 2, 1);
    if (text->bytes) {
        text->n = (unsigned)fread(text->bytes, 1, n_bytes, file);
        text->bytes[text->n++] = '\n';
    }
    const bool complete = text->bytes && !ferror(file);
    fclose(file);
    return complete;
}

// assimp would drop a line that starts with a byte order mark, and so misnumber the vertices. A library of
// materials holds only their looks, and should change nothing by being there, missing or damaged. Objects and
// groups mean nothing here, and take assimp quadratic time.
static void tidy_obj(char *text)
{
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        memset(text, '\n', 3);
    for (char *line = text; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        if (strncmp(line, "mtllib", strlen("mtllib")) == 0 || *line == 'o' || *line == 'g')
            *line = '#';
    }
}

// Passes on a scene, or explains why there is none.
static const struct aiScene *explained(const struct aiScene *scene, const char *path, TwError *error)
{
    if (!scene) {
        char reason[256];
        (void)snprintf(reason, sizeof reason, "%s", aiGetErrorString());
        tw_make_printable(reason, ' ');
        tw_explain(error, "\"%s\" cannot be read as a 3-D model: %s; export it again, as OBJ or glTF", path,
                   strstr(reason, "bad_alloc") ? "it is damaged, or needs too much memory" : reason);
    }
    return scene;
}

// From `obj`, if that has been read.
static const struct aiScene *import(const char *path, Text obj, TwError *error)
{
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene =
        obj.bytes ? aiImportFileFromMemoryWithProperties(obj.bytes, obj.n, steps, "obj", options)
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
    Text obj = {0};
    const struct aiScene *scene = NULL;
    if (extension && strcasecmp(extension, ".obj") == 0 && !read_text(path, &obj)) {
        tw_explain(error, "cannot read \"%s\": %s", path, strerror(errno));
    } else {
        if (obj.bytes)
            tidy_obj(obj.bytes);
        scene = import(path, obj, error);
    }
    free(obj.bytes);
    return scene;
}
