// The kernel: it takes requests from a ring in host memory, and computes each with the whole device.
//
// The launch is cooperative, with as many blocks of THREADS as the device holds at once. One thread, the
// doorman, polls the ring. Its block copies the request to the device, and it tells the others to go on or to
// leave, so that all leave together. It polls only until the launch's lease is over, whatever the host does.
//
// A launch for one buffer and a resident kernel differ only in that lease.
#pragma once

#include "kernels/cuda/buffer.cuh"

static __device__ __forceinline__ uint64_t clock_ns()
{
    uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __device__ __forceinline__ uint64_t acquire_posted(const TwMailbox *mailbox)
{
    uint64_t posted = 0;
    asm volatile("ld.acquire.sys.u64 %0, [%1];" : "=l"(posted) : "l"(&mailbox->posted) : "memory");
    return posted;
}

static __device__ __forceinline__ void release_answered(TwMailbox *mailbox, uint32_t answered)
{
    asm volatile("st.release.sys.u32 [%0], %1;" : : "l"(&mailbox->answered), "r"(answered) : "memory");
}

// A launch always takes one request that is waiting, however short its lease. PTX leaves the clock to each
// GPU, so the polls are counted too.
static __device__ __forceinline__ TwLetter await_letter(const Launch &launch, const Doorman &doorman)
{
    constexpr uint64_t QUICKEST_POLL_NS = 50;
    for (uint64_t least_ns = 0;; least_ns += QUICKEST_POLL_NS) {
        const bool served = doorman.next != doorman.first,
                   expired =
                       clock_ns() - doorman.launched_ns >= launch.lease_ns || least_ns >= launch.lease_ns;
        if (served && expired)
            return {};
        const uint64_t posted = acquire_posted(launch.mailbox);
        const bool leaves = posted & TW_RING_LEAVE;
        if (posted / TW_RING_ONE_REQUEST != doorman.next && !(served && leaves)) {
            const uint2 letter = __ldcv(
                reinterpret_cast<const uint2 *>(&launch.mailbox->letters[doorman.next % TW_RING_SLOTS]));
            return {letter.x, letter.y};
        }
        if (expired || leaves)
            return {};
    }
}

// By the doorman's block.
static __device__ __forceinline__ void fetch_request(const Launch &launch)
{
    Doorman &doorman = arena().doorman;
    if (thread_index() == 0) {
        doorman.letter = await_letter(launch, doorman);
        *launch.go = doorman.letter.size > 0;
        if (launch.fail_at > 0 && doorman.next >= launch.fail_at)
            __trap();
    }
    __syncthreads();
    const size_t unit = TW_RING_ALIGNMENT / sizeof(uint4), n = doorman.letter.size * unit;
    const uint4 *from = reinterpret_cast<const uint4 *>(launch.requests) + doorman.letter.offset * unit;
    // A trip to the host is long, so each thread has several loads under way.
    constexpr int AT_ONCE = 8;
    for (size_t first = thread_index(); first < n; first += AT_ONCE * THREADS) {
        uint4 parts[AT_ONCE];
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            parts[i] = first + i * THREADS < n ? __ldcv(from + first + i * THREADS) : uint4{};
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            if (first + i * THREADS < n)
                reinterpret_cast<uint4 *>(launch.inbox)[first + i * THREADS] = parts[i];
    }
}

template <Build BUILD>
static __global__ void __launch_bounds__(THREADS, 1) serve(const __grid_constant__ Launch launch)
{
    Doorman &doorman = arena().doorman;
    const bool is_doorman = blockIdx.x == 0 && threadIdx.x == 0;
    if (threadIdx.x == 0)
        arena().jitter_ns = launch.jitter_ns;
    if (is_doorman) {
        doorman.launched_ns = clock_ns();
        doorman.first = doorman.next = __ldcv(&launch.mailbox->answered);
    }
    for (;;) {
        if (blockIdx.x == 0)
            fetch_request(launch);
        meet(launch, all_blocks());
        if (!*launch.go)
            return;
        if (is_doorman)
            doorman.began_ns = clock_ns();
        if (thread_index() < sizeof(Buffer) / sizeof(uint32_t))
            reinterpret_cast<uint32_t *>(&arena().buffer)[thread_index()] =
                reinterpret_cast<const uint32_t *>(launch.inbox)[thread_index()];
        __syncthreads();
        compute_buffer<BUILD>(launch);
        meet(launch, all_blocks());
        if (is_doorman) {
            launch.mailbox->compute_us[doorman.next % TW_RING_SLOTS] =
                static_cast<float>(clock_ns() - doorman.began_ns) / 1000;
            release_answered(launch.mailbox, ++doorman.next);
        }
    }
}

static_assert(sizeof(Buffer) <= THREADS * sizeof(uint32_t), "each thread copies one word of it");
static_assert(sizeof(Arena) <= ARENA_BYTES, "the smallest supported GPU has 64 KB of shared memory");
