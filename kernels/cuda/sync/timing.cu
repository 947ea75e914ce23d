// Running one ordering again and again, against the host's clock.
#include "kernels/cuda/card.cuh"
#include "kernels/cuda/sync/ways.cuh"
#include "kernels/cuda/wait.cuh"

#include <cstdio>

struct Stopwatch : Card {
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
    cudaGraphExec_t replay = nullptr;
    TRY(cudaGraphInstantiateWithFlags(&replay, watch.graph, 0));
    watch.replay = replay;
    return cudaSuccess;
}

static cudaError_t prepare(Stopwatch &watch)
{
    TRY(card_take(watch, 0));
    TRY(new_stream(false, &watch.stream));
    TRY(card_allocate(watch, OWN_MEMORY, sizeof(Trial), &watch.trial));
    TRY(card_upload(watch, &watch.trial->problem, watch.problem, sizeof(TwSyncProblem)));
    return watch.ordering == TW_ORDER_BY_GRAPH ? record_graph(watch) : cudaSuccess;
}

// The output starts as NaN, so that a frame that nothing wrote cannot pass for an earlier run's.
static cudaError_t time_run(Stopwatch &watch, TwSyncRun &run)
{
    Trial *trial = watch.trial;
    TRY(cudaMemsetAsync(&trial->scratch, 0, sizeof(Scratch), watch.stream));
    TRY(cudaMemsetAsync(trial->output, 0xFF, sizeof run.output, watch.stream));
    TRY(await_stream(*watch.device, watch.stream));

    const double began_us = tw_clock_us();
    TRY(watch.replay ? cudaGraphLaunch(watch.replay, watch.stream) : launch(watch));
    TRY(await_stream(*watch.device, watch.stream));
    run.seconds = (tw_clock_us() - began_us) / 1e6;

    TRY(cudaMemcpyAsync(run.output, trial->output, sizeof run.output, cudaMemcpyDeviceToHost, watch.stream));
    TRY(cudaMemcpyAsync(&watch.gave_up, &trial->scratch.gave_up, sizeof watch.gave_up, cudaMemcpyDeviceToHost,
                        watch.stream));
    return await_stream(*watch.device, watch.stream);
}

// Nothing can be done about a failure here.
static void release(Stopwatch &watch)
{
    card_close_stream(watch, watch.stream);
    if (watch.replay && watch.device->lost == cudaSuccess)
        cudaGraphExecDestroy(watch.replay);
    if (watch.graph && watch.device->lost == cudaSuccess)
        cudaGraphDestroy(watch.graph);
    card_release(watch);
}

extern "C" __attribute__((visibility("default"))) bool TW_CUDA_SYNC_ENTRY(const TwSyncProblem *problem,
                                                                          TwOrdering ordering,
                                                                          TwSyncRun *runs, int n_runs,
                                                                          TwFault *fault)
{
    const KeptContext kept;
    Stopwatch watch = {{}, problem, ordering, nullptr, nullptr, nullptr, nullptr, 0};
    cudaError_t error = guarded([&] { return prepare(watch); });
    for (int i = 0; i < n_runs && error == cudaSuccess && !watch.gave_up; i++)
        error = time_run(watch, runs[i]);
    release(watch);
    if (error == cudaSuccess && !watch.gave_up)
        return true;
    fault->kind = TW_FAULT_DEVICE;
    snprintf(fault->message, sizeof fault->message, "%s",
             watch.gave_up ? "a block did not reach the barrier in time" : cudaGetErrorString(error));
    cudaGetLastError();
    return false;
}
