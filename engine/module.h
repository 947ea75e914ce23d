// The CUDA module, which is loaded when a GPU is first wanted.
#pragma once

#include "tautwave.h"

// Cast it to the entry's own type.
typedef void TwModuleEntry(void);

// TW_NO_DEVICE if the module is missing, does not load, or lacks the entry. [setup]
TwStatus tw_module_entry(const char *name, TwModuleEntry **entry, TwError *error);

// The name that a macro such as TW_CUDA_ENTRY stands for.
#define TW_ENTRY_NAME(macro) TW_TEXT_OF(macro)
#define TW_TEXT_OF(name) #name
