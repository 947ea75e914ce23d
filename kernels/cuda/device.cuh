// What all engines and slabs of the process share on one GPU. It lasts from the first of them to the last.
#pragma once

#include "kernels/cuda/context.cuh"
#include "kernels/cuda/dispatch.cuh"
#include "kernels/cuda/memory.cuh"

struct Device {
    int number;
    cudaDeviceProp properties;
    bool has_watchdog;
    Kernel kernels[N_BUILDS];
    cudaStream_t errands;  // Allocating, clearing and uploading, at a lower priority than engines' launches.
    Memory memory;
    Dispatcher dispatcher;
    double least_patience_us;
    std::atomic<int> n_users;    // Back ends and slabs,
    std::atomic<int> n_playing;  // and those among them that play live.
    // Why it takes no more calls: it has hung, or the process is exiting. Kernels may still be running, so
    // what it holds is never freed.
    std::atomic<cudaError_t> lost;
    Device *next;
};

// Makes it the thread's device, and a resident kernel gives way. May throw std::bad_alloc.
cudaError_t device_join(int number, Device **device);

void device_leave(Device *device);

// Makes it the thread's device, unless it is lost.
static inline cudaError_t device_enter(const Device &device)
{
    TRY(device.lost.load());
    return cudaSetDevice(device.number);
}

// 0, with the fault filled in, if there is none.
int count_devices(TwFault *fault);

// What a new engine could have there.
bool count_free_bytes(int number, double *n_bytes, TwFault *fault);
