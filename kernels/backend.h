// A back end is one operation: a request, and its reply.
#pragma once

#include "kernels/work.h"

typedef enum TwFaultKind {
    TW_FAULT_MEMORY,
    TW_FAULT_NO_DEVICE,
    TW_FAULT_DEVICE,
} TwFaultKind;

typedef struct TwFault {
    TwFaultKind kind;
    char message[256];
} TwFault;

// Each back end's own state starts with this.
typedef struct TwBackend TwBackend;
struct TwBackend {
    // Writes output[n_outputs][max_frames], and waits for it. Does not allocate.
    bool (*run)(TwBackend *backend, const TwRequest *request, float *output, TwFault *fault);
    // Seconds for one step of the given grids as plain kernel launches. NULL on the CPU.
    bool (*time_plain_step)(TwBackend *backend, const int *grids, int n_grids, double for_seconds,
                            double *step_seconds, TwFault *fault);
    void (*free)(TwBackend *backend);
    const char *hardware;
    int threads;
    uint64_t launches;
};

// The plan outlives the back end. NULL, with the fault filled in, on failure.
typedef TwBackend *TwBackendNew(const TwPlan *plan, int threads, TwFault *fault);

// The CUDA module's only symbol, a TwBackendNew. Its number changes with this file and work.h.
#define TW_CUDA_ENTRY tw_cuda_new_1
