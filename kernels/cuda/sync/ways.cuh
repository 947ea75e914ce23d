// The host's side of the orderings.
#pragma once

#include "kernels/cuda/sync/sub_steps.cuh"

// Where blocks share the string, each has one piece of it.
enum {
    PIECE_POINTS = LANES,
    PIECES = TW_SYNC_POINTS / PIECE_POINTS,
};

// All zeros before a run.
struct Scratch {
    Wave waves[2];        // The second is for halos, whose rounds use them by turns.
    int reached[PIECES];  // The last flag barrier that each block has come to. Only that block writes it.
    int gave_up;          // Some block found no end to a flag barrier.
};

// In device memory.
struct Trial {
    TwSyncProblem problem;
    Scratch scratch;
    float output[TW_SYNC_FRAMES];
};

// Queues the launches that compute a buffer. A graph's are those of TW_ORDER_BY_LAUNCHES.
cudaError_t launch_buffer(TwOrdering ordering, Trial *trial, int halo_depth, cudaStream_t stream);
