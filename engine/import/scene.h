// Asking assimp for a file's scene.
#pragma once

#include "engine/import/import.h"

#include <assimp/scene.h>

// For aiReleaseImport(); NULL after a failure.
const struct aiScene *tw_scene_read(const char *path, TwError *error);

TwUnread tw_scene_unread(const struct aiScene *scene);

// Puts a copy of a mesh in place for each node that has it. After a failure the scene is gone, and NULL is
// returned.
const struct aiScene *tw_scene_flatten(const struct aiScene *scene, const char *path, TwError *error);
