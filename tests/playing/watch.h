// Counts what audio code must not do: use the heap, on any thread and through any library; take a lock; or
// sleep, read, write or print in the watching thread.
#pragma once

void watch_start(void);

// How often it happened since the start.
int watch_stop(void);
