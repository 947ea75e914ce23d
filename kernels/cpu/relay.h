// A ring in front of a CPU back end.
#pragma once

#include "kernels/backend.h"

// A back end with one thread serves each request as it is submitted. One with more gets a thread to do so.
// NULL if memory or threads run out.
TwRing *tw_relay_open(TwBackend *backend, const TwPlan *plan);
