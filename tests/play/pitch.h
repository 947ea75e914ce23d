// A way to the measurements for tests whose Sound is a file's, not the rig's.
#pragma once

#include <stddef.h>

// The key, with a fraction, of the strongest partial within two octaves of A4.
double strongest_key(const float *samples, size_t n_frames, size_t stride, int rate);
