// Ends the program soon after Ctrl-C, even in the middle of a block that takes many seconds.
#pragma once

// Call catch_interrupts() first. Once interrupted(), the program has 0.7 s to reach watchdog_stop(). After
// that it ends with a message and status 1, and cleans up only by calling `rescue`, which may be NULL, on
// another thread. There is one at a time.
void watchdog_start(void (*rescue)(void *user), void *user);

// It does not return once the rescue has begun.
void watchdog_stop(void);
