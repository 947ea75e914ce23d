#include "engine/module.h"

#include "engine/error.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MODULE_NAME "libtautwave-cuda.so"

// Beside the library, or the program that this code is linked into.
static bool find_module(char path[PATH_MAX])
{
    static const char anchor;
    Dl_info info;
    struct link_map *map = NULL;
    if (!dladdr1(&anchor, &info, (void **)&map, RTLD_DL_LINKMAP) ||
        !realpath(map->l_name[0] ? map->l_name : "/proc/self/exe", path))
        return false;
    char *name = strrchr(path, '/') + 1;
    const size_t room = (size_t)(path + PATH_MAX - name);
    return (size_t)snprintf(name, room, "%s", MODULE_NAME) < room && access(path, F_OK) == 0;
}

// The module stays loaded: the CUDA runtime in it does not survive being unloaded.
TwStatus tw_module_entry(const char *name, TwModuleEntry **entry, TwError *error)
{
    char path[PATH_MAX];
    if (!find_module(path))
        return TW_FAIL(error, TW_NO_DEVICE,
                       "no GPU can be used, as this build has no CUDA module (" MODULE_NAME ")");
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = module ? dlsym(module, name) : NULL;
    if (!symbol)
        return TW_FAIL(error, TW_NO_DEVICE, "no GPU can be used, as the CUDA module does not load: %s",
                       dlerror());
    memcpy(entry, &symbol, sizeof *entry);
    return TW_OK;
}
