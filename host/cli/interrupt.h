// Ctrl-C and its relatives, as a request to stop after the current block.
#pragma once

#include <stdbool.h>

// From here on SIGINT, SIGTERM and SIGHUP only set the request. A SIGHUP that `nohup` ignores stays ignored.
void catch_interrupts(void);

bool interrupted(void);
