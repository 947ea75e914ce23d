// Turning the text of each option into its value.
#pragma once

#include "host/cli/options.h"

// `text` is not empty. A failure's message says what is allowed.
typedef TwStatus OptionReader(Options *options, const char *text, TwError *error);

OptionReader read_output, read_note, read_input, read_setting, read_rate, read_block, read_seconds,
    read_backend, read_threads, read_gpus, read_instruction_set, read_midi_channels, read_format, read_blocks,
    read_launch, read_device, read_midi_port, read_osc, read_program, read_body, read_from, read_span,
    read_modes, read_max_cells, read_passes;

// As --backend spells it.
const char *backend_name(TwBackendKind backend);

// As --launch spells it.
const char *launch_name(TwLaunch launch);
