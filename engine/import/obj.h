// An OBJ file, as assimp can read it rightly.
#pragma once

#include <stddef.h>

// The text, for free(). NULL, with errno set, after a failure.
char *tw_obj_read(const char *path, size_t *n_bytes);
