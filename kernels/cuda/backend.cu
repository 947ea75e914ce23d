// The CUDA back end: its memory, and for each buffer one copy, one launch and one wait.
#include "kernels/backend.h"
#include "kernels/cuda/meshes.cuh"
#include "kernels/cuda/plain.cuh"
#include "kernels/cuda/schedule.cuh"

#include <cstdio>
#include <cstdlib>
#include <new>

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const cudaError_t tried = (call);                                                                    \
        if (tried != cudaSuccess)                                                                            \
            return tried;                                                                                    \
    } while (0)

struct Gpu : TwBackend {
    const TwPlan *plan;
    cudaDeviceProp properties;
    cudaStream_t stream;
    int n_blocks;
    Parcel state;    // What the kernel writes.
    Parcel tables;   // What it only reads.
    Parcel request;  // Its host side is page-locked.
    float *reply;    // Host memory that the kernel writes.
    std::vector<Mesh> meshes;
    std::vector<Field> fields;
    Schedule schedule;
    Launch launch;
};

static bool succeeded(const Gpu &gpu, cudaError_t error, TwFault *fault)
{
    if (error == cudaSuccess)
        return true;
    const bool memory = error == cudaErrorMemoryAllocation;
    fault->kind = memory ? TW_FAULT_MEMORY : TW_FAULT_DEVICE;
    if (memory)
        snprintf(fault->message, sizeof fault->message,
                 "the instrument needs %.0f MB, more than is free on the %.80s; use fewer voices or cells",
                 static_cast<double>(gpu.state.size + gpu.tables.size) / 1e6, gpu.properties.name);
    else
        snprintf(fault->message, sizeof fault->message, "the %.80s failed: %s", gpu.properties.name,
                 cudaGetErrorString(error));
    cudaGetLastError();
    return false;
}

// Host memory runs out only during set-up.
template <typename Action>
static cudaError_t guarded(Action action)
{
    try {
        return action();
    } catch (const std::bad_alloc &) {
        return cudaErrorMemoryAllocation;
    }
}

static void pack_request(Gpu &gpu, const TwRequest &request, size_t n_crews, size_t n_jobs)
{
    Parcel &parcel = gpu.request;
    Launch &launch = gpu.launch;
    const TwCounts &count = request.count;
    parcel.size = 0;
    launch.request = {
        request.time,
        request.n_frames,
        count,
        nullptr,
        parcel.add(request.islands, count.islands),
        parcel.add(request.tasks, count.tasks),
        parcel.add(request.spans, count.spans),
        parcel.add(request.strikes, count.strikes),
        parcel.add(request.wires, count.wires),
        parcel.add(request.sends, count.sends),
        parcel.add(request.couplings, count.couplings),
        parcel.add(request.input, static_cast<size_t>(gpu.plan->n_inputs) * gpu.plan->max_frames)};
    launch.stages = parcel.add(gpu.schedule.stages.data(), count.stages);
    launch.crews = parcel.add(gpu.schedule.crews.data(), n_crews);
    launch.jobs = parcel.add(gpu.schedule.jobs.data(), n_jobs);
}

static cudaError_t compute(Gpu &gpu, const TwRequest &request)
{
    schedule_request(gpu.schedule, request);
    pack_request(gpu, request, gpu.schedule.crews.size(), gpu.schedule.jobs.size());
    TRY(cudaMemcpyAsync(gpu.request.device, gpu.request.host, gpu.request.size, cudaMemcpyHostToDevice,
                        gpu.stream));
    TRY(kernel_start(gpu.launch, gpu.n_blocks, gpu.stream));
    gpu.launches++;
    return cudaStreamSynchronize(gpu.stream);
}

static bool run(TwBackend *backend, const TwRequest *request, float *output, TwFault *fault)
{
    Gpu &gpu = *static_cast<Gpu *>(backend);
    const size_t n_bytes = sizeof(float) * gpu.plan->n_outputs * gpu.plan->max_frames;
    if (request->count.tasks == 0) {
        memset(output, 0, n_bytes);
        return true;
    }
    const cudaError_t error = compute(gpu, *request);
    memcpy(output, gpu.reply, n_bytes);
    return succeeded(gpu, error, fault);
}

static bool time_plain_step(TwBackend *backend, const int *grids, int n_grids, double for_seconds,
                            double *step_seconds, TwFault *fault)
{
    const Gpu &gpu = *static_cast<Gpu *>(backend);
    return succeeded(gpu, guarded([&] {
                         return time_plain_steps(*gpu.plan, gpu.launch.meshes, grids, n_grids, for_seconds,
                                                 gpu.stream, step_seconds);
                     }),
                     fault);
}

// Nothing can be done about a failure here.
static void gpu_free(TwBackend *backend)
{
    Gpu *gpu = static_cast<Gpu *>(backend);
    cudaFree(gpu->state.device);
    cudaFree(gpu->tables.device);
    cudaFree(gpu->request.device);
    cudaFreeHost(gpu->request.host);
    cudaFreeHost(gpu->reply);
    if (gpu->stream)
        cudaStreamDestroy(gpu->stream);
    delete gpu;
}

static void lay_out(Gpu &gpu)
{
    const TwPlan &plan = *gpu.plan;
    gpu.state.size = gpu.tables.size = 0;
    for (const TwBank *bank = plan.banks; bank < plan.banks + plan.n_banks; bank++) {
        for (int g = bank->first_grid; g < bank->first_grid + bank->n_grids; g++)
            gpu.meshes[g] = make_mesh(plan.grids[g], gpu.n_blocks / bank->n_fields, gpu.tables);
        place_fields(*bank, gpu.meshes.data(), gpu.state, gpu.fields.data());
    }
    Launch &launch = gpu.launch;
    launch.meshes = gpu.tables.add(gpu.meshes.data(), gpu.meshes.size());
    launch.fields = gpu.tables.add(gpu.fields.data(), gpu.fields.size());
    launch.signals = gpu.state.reserve<float>(static_cast<size_t>(plan.n_signals) * plan.max_frames);
    launch.springs = gpu.state.reserve<float>(plan.n_springs);
    launch.signal_stride = plan.max_frames;
    launch.n_inputs = plan.n_inputs;
    launch.n_outputs = plan.n_outputs;
}

static cudaError_t allocate_instrument(Gpu &gpu)
{
    gpu.meshes.resize(gpu.plan->n_grids);
    gpu.fields.resize(gpu.plan->n_fields);
    lay_out(gpu);
    TRY(cudaMalloc(&gpu.state.device, gpu.state.size));
    TRY(cudaMalloc(&gpu.tables.device, gpu.tables.size));
    std::vector<char> staging(gpu.tables.size);
    gpu.tables.host = staging.data();
    lay_out(gpu);
    gpu.tables.host = nullptr;
    // A spring's force is mixed, to no effect, before its island has computed it.
    TRY(cudaMemsetAsync(gpu.launch.signals, 0, sizeof(float) * gpu.plan->n_signals * gpu.plan->max_frames,
                        gpu.stream));
    TRY(cudaMemsetAsync(gpu.launch.springs, 0, sizeof(float) * gpu.plan->n_springs, gpu.stream));
    TRY(cudaMemcpyAsync(gpu.tables.device, staging.data(), staging.size(), cudaMemcpyHostToDevice,
                        gpu.stream));
    return cudaStreamSynchronize(gpu.stream);
}

static cudaError_t allocate_buffers(Gpu &gpu)
{
    const TwPlan &plan = *gpu.plan;
    schedule_prepare(gpu.schedule, plan, gpu.meshes.data(), gpu.fields.data());
    TwRequest largest = {};
    largest.count = plan.capacity;
    pack_request(gpu, largest, gpu.schedule.crews.capacity(), gpu.schedule.jobs.capacity());
    TRY(cudaMalloc(&gpu.request.device, gpu.request.size));
    TRY(cudaMallocHost(&gpu.request.host, gpu.request.size));
    TRY(cudaHostAlloc(&gpu.reply, sizeof(float) * plan.n_outputs * plan.max_frames, cudaHostAllocMapped));
    return cudaHostGetDevicePointer(&gpu.launch.output, gpu.reply, 0);
}

static int setting(const char *name)
{
    const char *text = getenv(name);
    return text ? static_cast<int>(strtol(text, nullptr, 10)) : 0;
}

// Tests of ordering run the kernel on fewer blocks, and make blocks late. Neither may change a bit.
static cudaError_t start(Gpu &gpu)
{
    TRY(cudaGetDeviceProperties(&gpu.properties, 0));
    if (!gpu.properties.cooperativeLaunch)
        return cudaErrorNotSupported;
    TRY(kernel_prepare(&gpu.n_blocks));
    const int n_blocks = setting("TAUTWAVE_GPU_BLOCKS");
    gpu.n_blocks = n_blocks > 0 ? tw_min(n_blocks, gpu.n_blocks) : gpu.n_blocks;
    gpu.launch.jitter = setting("TAUTWAVE_GPU_JITTER_NS");
    TRY(cudaStreamCreateWithFlags(&gpu.stream, cudaStreamNonBlocking));
    TRY(allocate_instrument(gpu));
    return allocate_buffers(gpu);
}

static bool uncrowded(const Gpu &gpu, TwFault *fault)
{
    for (const Mesh &mesh : gpu.meshes) {
        if (mesh.crowded) {
            *fault = {TW_FAULT_MEMORY, "exciters, links and pickups cover more than half of some 128 x 128 "
                                       "cells, which only the CPU can play"};
            return false;
        }
    }
    return true;
}

extern "C" __attribute__((visibility("default"))) TwBackend *TW_CUDA_ENTRY(const TwPlan *plan,
                                                                           int /* threads */, TwFault *fault)
{
    int n_devices = 0;
    const cudaError_t found = cudaGetDeviceCount(&n_devices);
    if (found != cudaSuccess || n_devices == 0) {
        fault->kind = TW_FAULT_NO_DEVICE;
        snprintf(fault->message, sizeof fault->message, "no GPU can be used: %s",
                 found == cudaErrorInsufficientDriver ? "the NVIDIA driver is missing or too old"
                                                      : cudaGetErrorString(found));
        return nullptr;
    }
    Gpu *gpu = new (std::nothrow) Gpu();
    if (!gpu) {
        *fault = {TW_FAULT_MEMORY, "out of memory"};
        return nullptr;
    }
    static_cast<TwBackend &>(*gpu) = {run, time_plain_step, gpu_free, gpu->properties.name, 1, 0};
    gpu->plan = plan;
    if (succeeded(*gpu, guarded([&] { return start(*gpu); }), fault) && uncrowded(*gpu, fault))
        return gpu;
    gpu_free(gpu);
    return nullptr;
}
