// The presets that the tests of `play` share, and what they look for in sound.
#pragma once

#include "tests/cli/program.h"

// Adds a case whose tests start with the files of program_case() and these:
//   low.yaml   a damped string for each key, with the controls `ring` (controller 75) and `level`
//   high.yaml  the same an octave higher, with the controls in the other order
//   thru.yaml  an effect that passes its input unchanged
TCase *play_case(Suite *suite, const char *name);

// The first frame from `first` on that is not silent; the length if there is none.
sf_count_t next_sound(Sound sound, sf_count_t first);

// The largest difference between one frame of the first channel and the next.
float largest_step(Sound sound, sf_count_t first, sf_count_t end);

// The key, with a fraction, of the strongest partial in a tenth of a second.
double key_at(Sound sound, sf_count_t first);

// `sound` from `first` on is `expected` from its start, sample for sample, as far as both go. It is not
// silence, and one expected channel stands for both.
void assert_same_sound(Sound sound, sf_count_t first, Sound expected);
