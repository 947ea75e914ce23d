// Turning the text of each option into its value.
#pragma once

#include "host/cli/options.h"

// `text` is not empty. A failure's message says what is allowed.
typedef TwStatus OptionReader(Options *options, const char *text, TwError *error);

OptionReader read_output, read_note, read_input, read_setting, read_rate, read_block, read_seconds,
    read_backend, read_threads, read_instruction_set, read_midi_channels, read_format;

// As --backend spells it.
const char *backend_name(TwBackendKind backend);
