// Running one ordering again and again, against the host's clock.
#include "kernels/clock.h"
#include "kernels/cuda/gpu.cuh"
#include "kernels/cuda/sync/ways.cuh"

#include <cstdio>

struct Stopwatch {
    const TwSyncProblem *problem;
    TwOrdering ordering;
    cudaStream_t stream;
    Trial *trial;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    int gave_up;
};

static cudaError_t launch(const Stopwatch &watch)
{
    return launch_buffer(watch.ordering, watch.trial, watch.problem->halo_depth, watch.stream);
}

// The capture has to end even if a launch fails.
static cudaError_t record_graph(Stopwatch &watch)
{
    TRY(cudaStreamBeginCapture(watch.stream, cudaStreamCaptureModeThreadLocal));
    const cudaError_t launched = launch(watch);
    const cudaError_t ended = cudaStreamEndCapture(watch.stream, &watch.graph);
    TRY(launched);
    TRY(ended);
    return cudaGraphInstantiateWithFlags(&watch.replay, watch.graph, 0);
}

static cudaError_t prepare(Stopwatch &watch)
{
    TRY(cudaStreamCreateWithFlags(&watch.stream, cudaStreamNonBlocking));
    TRY(cudaMalloc(&watch.trial, sizeof(Trial)));
    TRY(cudaMemcpyAsync(&watch.trial->problem, watch.problem, sizeof(TwSyncProblem), cudaMemcpyHostToDevice,
                        watch.stream));
    TRY(cudaStreamSynchronize(watch.stream));
    return watch.ordering == TW_ORDER_BY_GRAPH ? record_graph(watch) : cudaSuccess;
}

// The output starts as NaN, so that a frame that nothing wrote cannot pass for an earlier run's.
static cudaError_t time_run(Stopwatch &watch, TwSyncRun &run)
{
    Trial *trial = watch.trial;
    TRY(cudaMemsetAsync(&trial->scratch, 0, sizeof(Scratch), watch.stream));
    TRY(cudaMemsetAsync(trial->output, 0xFF, sizeof run.output, watch.stream));
    TRY(cudaStreamSynchronize(watch.stream));

    const double began_us = tw_clock_us();
    TRY(watch.replay ? cudaGraphLaunch(watch.replay, watch.stream) : launch(watch));
    TRY(cudaStreamSynchronize(watch.stream));
    run.seconds = (tw_clock_us() - began_us) / 1e6;

    TRY(cudaMemcpyAsync(run.output, trial->output, sizeof run.output, cudaMemcpyDeviceToHost, watch.stream));
    TRY(cudaMemcpyAsync(&watch.gave_up, &trial->scratch.gave_up, sizeof watch.gave_up, cudaMemcpyDeviceToHost,
                        watch.stream));
    return cudaStreamSynchronize(watch.stream);
}

// Frees all that it can, and returns the first error.
static cudaError_t release(const Stopwatch &watch)
{
    const cudaError_t errors[] = {
        watch.replay ? cudaGraphExecDestroy(watch.replay) : cudaSuccess,
        watch.graph ? cudaGraphDestroy(watch.graph) : cudaSuccess,
        cudaFree(watch.trial),
        watch.stream ? cudaStreamDestroy(watch.stream) : cudaSuccess,
    };
    for (const cudaError_t error : errors)
        TRY(error);
    return cudaSuccess;
}

extern "C" __attribute__((visibility("default"))) bool TW_CUDA_SYNC_ENTRY(const TwSyncProblem *problem,
                                                                          TwOrdering ordering,
                                                                          TwSyncRun *runs, int n_runs,
                                                                          TwFault *fault)
{
    Stopwatch watch = {problem, ordering, nullptr, nullptr, nullptr, nullptr, 0};
    cudaError_t error = prepare(watch);
    for (int i = 0; i < n_runs && error == cudaSuccess && !watch.gave_up; i++)
        error = time_run(watch, runs[i]);
    const cudaError_t released = release(watch);
    if (error == cudaSuccess)
        error = released;
    if (error == cudaSuccess && !watch.gave_up)
        return true;
    fault->kind = TW_FAULT_DEVICE;
    snprintf(fault->message, sizeof fault->message, "%s",
             watch.gave_up ? "a block did not reach the barrier in time" : cudaGetErrorString(error));
    cudaGetLastError();
    return false;
}
