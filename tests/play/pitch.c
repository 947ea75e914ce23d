#include "tests/play/pitch.h"

#include "tests/support/measure.h"

double strongest_key(const float *samples, size_t n_frames, size_t stride, int rate)
{
    const double hz = measure_frequency((Clip){samples, n_frames, stride, rate}, key_hz(69), 2400);
    return 69 + cents_between(hz, key_hz(69)) / 100;
}
