// Ends the program soon after Ctrl-C, even in the middle of a block that takes many seconds.
#pragma once

// Call catch_interrupts() first. Once interrupted(), the program has 0.7 s to reach watchdog_stop(). After
// that it ends with a message and status 1, without cleaning up. There is one at a time.
void watchdog_start(void);

void watchdog_stop(void);
