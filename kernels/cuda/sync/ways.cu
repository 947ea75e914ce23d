// The same sub-steps under each kind of barrier.
//
// Blocks that wait for each other are launched cooperatively, so all of them are running. Every thread of a
// block reaches every barrier, whether it has points or not, and each kernel ends after one buffer.
#include "kernels/cuda/sync/ways.cuh"

#include <cooperative_groups.h>
#include <cuda/atomic>

// Some seconds: a barrier takes about a microsecond, but other processes may have the GPU meanwhile.
static constexpr long long PATIENCE_CYCLES = 10'000'000'000;

TW_INLINE int middle_of(const TwSyncPort &port)
{
    return port.x + port.width / 2;
}

// The threads of the launch deal out the points among them.
static __device__ Duty duty_in_launch(Trial *trial)
{
    const int thread = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int n_threads = static_cast<int>(gridDim.x * blockDim.x);
    return {thread, TW_SYNC_POINTS, n_threads, thread == 0,
            thread == n_threads - 1 ? trial->output : nullptr};
}

// Sets a block's shared object to a copy of another or, without one, to zeros.
template <typename T>
static __device__ void fill_shared(T &shared, const T *from = nullptr)
{
    for (size_t i = threadIdx.x; i < sizeof(T); i += blockDim.x)
        reinterpret_cast<char *>(&shared)[i] = from ? reinterpret_cast<const char *>(from)[i] : '\0';
    __syncthreads();
}

// A barrier that returns false ends the run.
template <typename Barrier>
static __device__ void run_frames(const TwSyncProblem &problem, Wave &wave, const Duty &duty, int begin,
                                  int end, Barrier barrier)
{
    for (int frame = begin; frame < end; frame++) {
#pragma unroll
        for (int sub_step = 0; sub_step < TW_SYNC_SUB_STEPS; sub_step++) {
            run_sub_step(problem, wave, duty, frame, sub_step);
            if (!barrier())
                return;
        }
    }
}

struct WarpBarrier {
    __device__ bool operator()() const
    {
        __syncwarp();
        return true;
    }
};

struct BlockBarrier {
    __device__ bool operator()() const
    {
        __syncthreads();
        return true;
    }
};

struct GridBarrier {
    __device__ explicit GridBarrier(Scratch & /* scratch */)
    {
    }

    __device__ bool operator()() const
    {
        cooperative_groups::this_grid().sync();
        return true;
    }
};

// Each block raises its own flag, and one of its threads watches each block's. The release follows a block
// barrier and the acquire precedes one, so together they order the writes of all threads. A block that loses
// patience leaves whole, and the others then do, at this barrier or the next.
struct FlagBarrier {
    using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

    Scratch &scratch;
    int count = 0;

    __device__ explicit FlagBarrier(Scratch &flags) : scratch(flags)
    {
    }

    __device__ bool comes(unsigned block) const
    {
        const long long began = clock64();
        while (Flag(scratch.reached[block]).load(cuda::memory_order_acquire) < count) {
            if (clock64() - began > PATIENCE_CYCLES) {
                Flag(scratch.gave_up).store(1, cuda::memory_order_relaxed);
                return false;
            }
        }
        return true;
    }

    __device__ bool operator()()
    {
        count++;
        __syncthreads();
        if (threadIdx.x == 0)
            Flag(scratch.reached[blockIdx.x]).store(count, cuda::memory_order_release);
        __syncwarp();  // The flag is up before any thread of its warp starts to watch.
        return __syncthreads_and(threadIdx.x >= PIECES || comes(threadIdx.x));
    }
};

static __global__ void one_sub_step(Trial *trial, int frame, int sub_step)
{
    run_sub_step(trial->problem, trial->scratch.waves[0], duty_in_launch(trial), frame, sub_step);
}

template <typename Barrier>
static __global__ void within_a_block(Trial *trial)
{
    __shared__ TwSyncProblem problem;
    __shared__ Wave wave;
    fill_shared(problem, &trial->problem);
    fill_shared(wave);
    run_frames(problem, wave, duty_in_launch(trial), 0, TW_SYNC_FRAMES, Barrier());
}

template <typename Barrier>
static __global__ void across_blocks(Trial *trial)
{
    __shared__ TwSyncProblem problem;
    fill_shared(problem, &trial->problem);
    run_frames(problem, trial->scratch.waves[0], duty_in_launch(trial), 0, TW_SYNC_FRAMES,
               Barrier(trial->scratch));
}

static __device__ bool in_own_piece(int x)
{
    return x / PIECE_POINTS == static_cast<int>(blockIdx.x);
}

static __device__ void copy_point(const Level &from, Level &to, int x)
{
    to.moment[x] = from.moment[x];
    to.velocity[x] = from.velocity[x];
}

// Owners store their points and the mallet; then every block replaces what has gone stale.
static __device__ void exchange(const TwSyncProblem &problem, Wave &own, Wave &common, const Duty &duty,
                                int parity)
{
    const int x = duty.first;
    if (x < duty.end && in_own_piece(x))
        copy_point(own.levels[parity], common.levels[parity], x);
    if (duty.solves && in_own_piece(middle_of(problem.contact)))
        common.mallet = own.mallet;
    cooperative_groups::this_grid().sync();
    if (x < duty.end && !in_own_piece(x))
        copy_point(common.levels[parity], own.levels[parity], x);
    if (duty.solves)
        own.mallet = common.mallet;
    __syncthreads();
}

// A block has a thread for each point of its piece and its halos, and a mallet of its own.
static __global__ void with_halos(Trial *trial)
{
    __shared__ TwSyncProblem problem;
    __shared__ Wave wave;
    fill_shared(problem, &trial->problem);
    fill_shared(wave);
    const int x = static_cast<int>(blockIdx.x * PIECE_POINTS + threadIdx.x) - problem.halo_depth;
    const bool on_string = x >= 0 && x < TW_SYNC_POINTS;
    const bool listens = x == middle_of(problem.pickup) && in_own_piece(x);
    const Duty duty = {x, on_string ? x + 1 : x, 1, threadIdx.x == 0, listens ? trial->output : nullptr};
    for (int begin = 0, round = 0; begin < TW_SYNC_FRAMES; begin += problem.halo_steps, round++) {
        const int end = tw_min(begin + problem.halo_steps, TW_SYNC_FRAMES);
        run_frames(problem, wave, duty, begin, end, BlockBarrier());
        // By turns, because a fast block stores the next round while a slow one still loads this one.
        exchange(problem, wave, trial->scratch.waves[round & 1], duty, end & 1);
    }
}

static cudaError_t launch_sub_steps(Trial *trial, cudaStream_t stream)
{
    cudaError_t error = cudaSuccess;
    for (int i = 0; i < TW_SYNC_FRAMES * TW_SYNC_SUB_STEPS && error == cudaSuccess; i++) {
        int frame = i / TW_SYNC_SUB_STEPS, sub_step = i % TW_SYNC_SUB_STEPS;
        void *arguments[] = {&trial, &frame, &sub_step};
        error = cudaLaunchKernel(one_sub_step, PIECES, PIECE_POINTS, arguments, 0, stream);
    }
    return error;
}

// A cooperative launch fails, rather than hangs, on a GPU that cannot hold all of its blocks.
cudaError_t launch_buffer(TwOrdering ordering, Trial *trial, int halo_depth, cudaStream_t stream)
{
    void *arguments[] = {&trial};
    switch (ordering) {
    case TW_ORDER_IN_A_WARP:
        return cudaLaunchKernel(within_a_block<WarpBarrier>, 1, LANES, arguments, 0, stream);
    case TW_ORDER_IN_A_BLOCK:
        return cudaLaunchKernel(within_a_block<BlockBarrier>, 1, TW_SYNC_POINTS, arguments, 0, stream);
    case TW_ORDER_BY_FLAGS:
        return cudaLaunchCooperativeKernel(across_blocks<FlagBarrier>, PIECES, PIECE_POINTS, arguments, 0,
                                           stream);
    case TW_ORDER_BY_GRID_SYNC:
        return cudaLaunchCooperativeKernel(across_blocks<GridBarrier>, PIECES, PIECE_POINTS, arguments, 0,
                                           stream);
    case TW_ORDER_BY_HALOS:
        return cudaLaunchCooperativeKernel(with_halos, PIECES, PIECE_POINTS + 2 * halo_depth, arguments, 0,
                                           stream);
    default:
        return launch_sub_steps(trial, stream);
    }
}
