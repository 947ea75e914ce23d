#include "base/setting.h"
#include "kernels/cuda/card.cuh"

#include <unistd.h>

constexpr int PATIENCE_S = 20;

// Each plugin has its own copy of the library, so this is the one place that sees all engines. None of it has
// a destructor, since a host may free engines from its own.
static std::mutex registry;
static Device *devices;
static std::atomic<bool> exiting;
static pid_t owner;

// The runtime shuts down in an exit handler of its own, after which it must not be called. This one is
// registered later, so it runs first. A forked child has none of the threads.
static void lose_devices()
{
    if (getpid() != owner)
        return;
    exiting = true;
    const std::lock_guard<std::mutex> held(registry);
    for (Device *device = devices; device; device = device->next) {
        device->lost = cudaErrorCudartUnloading;
        dispatch_stop(*device);
    }
}

static cudaError_t check_running()
{
    return exiting ? cudaErrorCudartUnloading : cudaSuccess;
}

static Device *find(int number)
{
    Device *device = devices;
    while (device && device->number != number)
        device = device->next;
    return device;
}

// A kernel's first launch may load it and find room for its stacks, which holds up all others.
static cudaError_t launch_idly(Card &card)
{
    const Device &device = *card.device;
    Launch launch = {};
    TRY(new_event(&card.mark));
    TRY(card_allocate(card, PINNED_MEMORY, sizeof(TwMailbox), &launch.mailbox));
    TRY(card_allocate(card, OWN_MEMORY, sizeof *launch.go, &launch.go));
    *launch.mailbox = {};
    for (const Kernel &kernel : device.kernels)
        TRY(launch_serving(kernel, kernel.most_blocks, launch, device.errands));
    return card_await(card, device.errands);
}

static cudaError_t load_kernels(Device &device)
{
    TRY(prepare_for_solids(&device.kernels[FOR_SOLIDS]));
    TRY(prepare_for_rooms(&device.kernels[FOR_ROOMS]));
    TRY(prepare_in_full(&device.kernels[IN_FULL]));
    Card card = {};
    card.device = &device;
    const cudaError_t error = guarded([&] { return launch_idly(card); });
    card_empty(card);
    return error;
}

static cudaError_t open_device(Device &device)
{
    const int patience_s = tw_setting("TAUTWAVE_GPU_PATIENCE_S");
    device.least_patience_us = 1e6 * (patience_s > 0 ? patience_s : PATIENCE_S);
    int watchdog = 0;
    TRY(cudaSetDevice(device.number));
    TRY(cudaGetDeviceProperties(&device.properties, device.number));
    if (!device.properties.cooperativeLaunch || !device.properties.unifiedAddressing)
        return cudaErrorNotSupported;
    TRY(cudaDeviceGetAttribute(&watchdog, cudaDevAttrKernelExecTimeout, device.number));
    device.has_watchdog = watchdog;
    TRY(new_stream(false, &device.errands));
    TRY(memory_open(device));
    TRY(load_kernels(device));
    if (owner == 0 && atexit(lose_devices) != 0)
        return cudaErrorMemoryAllocation;
    owner = getpid();
    return cudaSuccess;
}

// Nothing can be done about a failure here. A lost device stays listed, and refuses later engines.
static void close_device(Device *device)
{
    dispatch_stop(*device);
    if (device->lost != cudaSuccess)
        return;
    memory_close(*device);
    if (device->errands)
        cudaStreamDestroy(device->errands);
    cudaGetLastError();
    Device **link = &devices;
    while (*link != device)
        link = &(*link)->next;
    *link = device->next;
    delete device;
}

static cudaError_t add(int number, Device **added)
{
    Device *device = new Device();
    device->number = number;
    device->next = devices;
    devices = device;
    const cudaError_t error = open_device(*device);
    if (error == cudaSuccess)
        *added = device;
    else
        close_device(device);
    return error;
}

cudaError_t device_join(int number, Device **device)
{
    const std::lock_guard<std::mutex> held(registry);
    TRY(check_running());
    Device *found = find(number);
    TRY(found ? device_enter(*found) : add(number, &found));
    found->n_users++;
    dispatch_review(*found);
    *device = found;
    return cudaSuccess;
}

void device_leave(Device *device)
{
    const std::lock_guard<std::mutex> held(registry);
    if (--device->n_users == 0)
        close_device(device);
    else
        dispatch_review(*device);
}

int count_devices(TwFault *fault)
{
    int n_devices = 0;
    const cudaError_t found = exiting ? cudaErrorCudartUnloading : cudaGetDeviceCount(&n_devices);
    if (found == cudaSuccess && n_devices > 0)
        return n_devices;
    fault->kind = TW_FAULT_NO_DEVICE;
    snprintf(fault->message, sizeof fault->message, "no GPU can be used: %s",
             found == cudaErrorInsufficientDriver ? "the NVIDIA driver is missing or too old"
                                                  : cudaGetErrorString(found));
    return 0;
}

static cudaError_t add_up_free_bytes(int number, size_t *n_bytes)
{
    const std::lock_guard<std::mutex> held(registry);
    TRY(check_running());
    Device *device = find(number);
    size_t total = 0;
    TRY(device ? device_enter(*device) : cudaSetDevice(number));
    TRY(cudaMemGetInfo(n_bytes, &total));
    return device ? memory_count_kept(*device, n_bytes) : cudaSuccess;
}

bool count_free_bytes(int number, double *n_bytes, TwFault *fault)
{
    const KeptContext kept;
    size_t unused = 0;
    const cudaError_t error = add_up_free_bytes(number, &unused);
    *n_bytes = static_cast<double>(unused);
    return succeeded(Card{}, error, fault);
}
