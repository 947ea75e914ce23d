// A device's memory, and the pinned host memory that goes with it.
//
// cudaFree() and unpinning hold up every launch, so while an engine plays such memory is kept for the next
// taker. These functions work on the current device, and not once it is lost.
#pragma once

#include "kernels/cuda/heap.cuh"

#include <atomic>
#include <mutex>

enum MemoryKind {
    OWN_MEMORY,     // On the device, from its stream-ordered pool if it has one.
    PEER_MEMORY,    // The same, but cudaDeviceEnablePeerAccess() opens it to other devices, unlike a pool's.
    PINNED_MEMORY,  // On the host. It has the same address on the device.
};

struct Allocation {
    MemoryKind kind;
    size_t size;
    void *start;
};

struct Memory {
    std::mutex lock;  // For the heaps.
    Heap plain, pinned;
    cudaMemPool_t pool;  // NULL if the device has none.
    std::atomic<size_t> taken_bytes;
};

struct Device;

cudaError_t memory_open(Device &device);

// Once all is given back.
void memory_close(Device &device);

// Fills in `start`. The memory is not cleared, and may be used once the device's `errands` have caught up.
// May throw std::bad_alloc.
cudaError_t memory_take(Device &device, Allocation &allocation);

// The device must have finished with it.
void memory_give(Device &device, Allocation allocation);

// Hands what is kept back to the driver, as far as `errands` have been waited for, and as far as it disturbs
// no engine that plays.
void memory_shed(Device &device);

// Adds the device memory that is kept, which the driver counts as used.
cudaError_t memory_count_kept(Device &device, size_t *n_bytes);
