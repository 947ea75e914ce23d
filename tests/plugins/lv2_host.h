// What only an LV2 host can do.
#pragma once

#include "tests/plugins/host.h"

#include <lv2/options/options.h>

// Returns the plugin's status. `key` is a literal.
uint32_t lv2_set_option(Host *host, LV2_Options_Context context, const char *key, const int32_t *value);
