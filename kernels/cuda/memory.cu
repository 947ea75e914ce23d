#include "kernels/cuda/device.cuh"

#include <algorithm>
#include <cstring>
#include <sys/mman.h>

constexpr size_t LEAST_PINNED_CHUNK = 8 << 20;
constexpr size_t SPARE_IN_POOL = 512 << 20;  // While engines play.

// Nothing can be done about a failure to give memory back, here or below.
static void free_plain(void *start, size_t /* n_bytes */)
{
    cudaFree(start);
}

static cudaError_t allocate_pinned(void **start, size_t n_bytes)
{
    return cudaHostAlloc(start, n_bytes, cudaHostAllocMapped | cudaHostAllocPortable);
}

static void free_pinned(void *start, size_t /* n_bytes */)
{
    cudaFreeHost(start);
}

// No launch can be made while the driver pins memory. If the pages are there already, that takes it a sixth
// of the time or less. A fork must not leave the device with the child's pages.
static cudaError_t map_and_pin(void **start, size_t n_bytes)
{
    void *pages = mmap(nullptr, n_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return cudaErrorMemoryAllocation;
    madvise(pages, n_bytes, MADV_HUGEPAGE);
    memset(pages, 0, n_bytes);
    const cudaError_t error =
        madvise(pages, n_bytes, MADV_DONTFORK) == 0
            ? cudaHostRegister(pages, n_bytes, cudaHostRegisterMapped | cudaHostRegisterPortable)
            : cudaErrorMemoryAllocation;
    if (error == cudaSuccess)
        *start = pages;
    else
        munmap(pages, n_bytes);
    return error;
}

static void unpin_and_unmap(void *start, size_t n_bytes)
{
    cudaHostUnregister(start);
    munmap(start, n_bytes);
}

// The device's default pool is left alone, as the host may use CUDA too.
cudaError_t memory_open(Device &device)
{
    Memory &memory = device.memory;
    memory.plain = {cudaMalloc, free_plain, {}};
    const bool registers =
        device.properties.hostRegisterSupported && device.properties.canUseHostPointerForRegisteredMem;
    memory.pinned =
        registers ? Heap{map_and_pin, unpin_and_unmap, {}} : Heap{allocate_pinned, free_pinned, {}};
    if (!device.properties.memoryPoolsSupported)
        return cudaSuccess;
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device.number;
    cudaMemPool_t pool = nullptr;
    TRY(cudaMemPoolCreate(&pool, &properties));
    memory.pool = pool;
    uint64_t keep_all = UINT64_MAX;
    return cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all);
}

// Hands what is kept back to the driver, as far as `errands` have been waited for.
static void memory_trim(Device &device)
{
    Memory &memory = device.memory;
    const std::lock_guard<std::mutex> held(memory.lock);
    heap_trim(memory.plain);
    heap_trim(memory.pinned);
    if (memory.pool)
        cudaMemPoolTrimTo(memory.pool, 0);
}

void memory_close(Device &device)
{
    memory_trim(device);
    if (device.memory.pool)
        cudaMemPoolDestroy(device.memory.pool);
}

// NULL if the pool has that kind.
static Heap *heap_of(Memory &memory, MemoryKind kind)
{
    if (kind == PINNED_MEMORY)
        return &memory.pinned;
    return kind == OWN_MEMORY && memory.pool ? nullptr : &memory.plain;
}

// Chunks that are kept have few sizes, so that ever larger instruments do not leave one each.
static size_t chunk_for(Allocation allocation)
{
    size_t step = 1;
    while (8 * step <= allocation.size)
        step *= 2;
    return std::max((allocation.size + step - 1) / step * step,
                    allocation.kind == PINNED_MEMORY ? LEAST_PINNED_CHUNK : 0);
}

static cudaError_t take(Device &device, Allocation &allocation, size_t chunk_bytes)
{
    Memory &memory = device.memory;
    Heap *heap = heap_of(memory, allocation.kind);
    if (!heap)
        return cudaMallocFromPoolAsync(&allocation.start, std::max<size_t>(allocation.size, 1), memory.pool,
                                       device.errands);
    const std::lock_guard<std::mutex> held(memory.lock);
    return heap_take(*heap, allocation.size, chunk_bytes, &allocation.start);
}

// A stall is better than a refusal while memory lies idle.
cudaError_t memory_take(Device &device, Allocation &allocation)
{
    const bool lasts = allocation.kind == PINNED_MEMORY || device.n_playing > 0;
    cudaError_t error = take(device, allocation, lasts ? chunk_for(allocation) : 0);
    if (error == cudaErrorMemoryAllocation) {
        memory_trim(device);
        cudaGetLastError();
        error = take(device, allocation, 0);
    }
    if (error == cudaSuccess)
        device.memory.taken_bytes += allocation.size;
    return error;
}

void memory_give(Device &device, Allocation allocation)
{
    Memory &memory = device.memory;
    memory.taken_bytes -= allocation.size;
    if (Heap *heap = heap_of(memory, allocation.kind)) {
        const std::lock_guard<std::mutex> held(memory.lock);
        heap_give(*heap, allocation.start);
    } else {
        cudaFreeAsync(allocation.start, device.errands);
    }
}

// Trimming the pool does not hold up launches.
void memory_shed(Device &device)
{
    if (device.n_playing == 0)
        memory_trim(device);
    else if (device.memory.pool)
        cudaMemPoolTrimTo(device.memory.pool, device.memory.taken_bytes + SPARE_IN_POOL);
}

cudaError_t memory_count_kept(Device &device, size_t *n_bytes)
{
    Memory &memory = device.memory;
    uint64_t reserved = 0, used = 0;
    if (memory.pool) {
        TRY(cudaMemPoolGetAttribute(memory.pool, cudaMemPoolAttrReservedMemCurrent, &reserved));
        TRY(cudaMemPoolGetAttribute(memory.pool, cudaMemPoolAttrUsedMemCurrent, &used));
    }
    const std::lock_guard<std::mutex> held(memory.lock);
    *n_bytes += reserved - std::min(used, reserved) + heap_idle_bytes(memory.plain);
    return cudaSuccess;
}
