// The kernel: one cooperative launch computes a whole buffer of a whole instrument.
//
// It has as many blocks of THREADS as the device holds at once. For each stage they mix the drives, and then
// run, in turn: fields of one tile, each by a warp or a block with no barrier between blocks; small islands,
// each by a block; tiled fields, with a grid barrier after each round; and large islands, with two in each
// frame. Last they mix the outputs.
//
// Every loop round a grid barrier has a count from the launch's arguments, the same in all blocks, and
// nothing polls. So all blocks leave together, whatever the host does.
#include "kernels/cuda/advance.cuh"
#include "kernels/schemes/mix.h"
#include "kernels/schemes/spring.h"

#include <cooperative_groups.h>

// The blocks that share a crew: one, or all.
struct Blocks {
    int rank, count;
};

static __device__ __forceinline__ Blocks all_blocks()
{
    return {static_cast<int>(blockIdx.x), static_cast<int>(gridDim.x)};
}

// Consecutive ranks are on different blocks, so that a few warps spread over the device.
static __device__ __forceinline__ int warp_rank(Blocks blocks)
{
    return warp_index() * blocks.count + blocks.rank;
}

static __device__ __noinline__ void meet(const Launch &launch, Blocks blocks)
{
    if (blocks.count == 1) {
        __syncthreads();
        return;
    }
    cooperative_groups::this_grid().sync();
    if (launch.jitter > 0 && (clock64() >> 8) % 3 == 0)
        __nanosleep(launch.jitter);
}

static __device__ __forceinline__ float *signal_of(const Launch &launch, int index)
{
    float *rows = index < launch.n_inputs ? launch.request.input : launch.signals;
    return rows + static_cast<ptrdiff_t>(index) * launch.signal_stride;
}

static __device__ __forceinline__ float mix(const Launch &launch, const TwWire &wire, int frame)
{
    const TwSend *sends = launch.request.sends + wire.first_send;
    const int n_sends = wire.n_sends;
    float sum = 0;
#pragma unroll 8
    for (int i = 0; i < n_sends; i++) {
        const TwSend send = sends[i];
        // Loading whether or not it is needed lets the loads of several sends overlap.
        const float loaded = signal_of(launch, tw_max(send.source, 0))[frame];
        const float sample = frame < send.begin || frame >= send.end ? 0
                             : send.source == TW_NONE                ? 1
                                                                     : loaded;
        sum = fmaf(tw_ramp_at(send.gain, frame), sample, sum);
    }
    return sum;
}

// A warp takes a run of frames of one wire. With `output`, wire i goes to its row i.
static __device__ __noinline__ void mix_wires(const Launch &launch, Range wires, float *output)
{
    const int n_frames = launch.request.n_frames, runs = tw_parts(n_frames, LANES);
    const Blocks blocks = all_blocks();
    for (int i = warp_rank(blocks); i < (wires.end - wires.first) * runs; i += blocks.count * WARPS) {
        const TwWire &wire = launch.request.wires[wires.first + i / runs];
        const int frame = i % runs * LANES + lane_index();
        float *row = output ? output + i / runs * launch.signal_stride : signal_of(launch, wire.signal);
        if (frame < n_frames)
            row[frame] = mix(launch, wire, frame);
    }
}

static __device__ __forceinline__ Round round_by_number(const Launch &launch, const Job &job, int number)
{
    int left = number;
    for (int i = launch.request.tasks[job.task].first_span; i != TW_NONE; i = launch.request.spans[i].next) {
        const TwSpan &span = launch.request.spans[i];
        const int steps = steps_in_a_round(launch.meshes[span.grid], span), begin = span.begin + left * steps;
        if (begin < span.end)
            return {i, begin, tw_min(begin + steps, span.end), number};
        left -= tw_parts(span.end - span.begin, steps);
    }
    return {TW_NONE, 0, 0, 0};
}

// In an island, each frame is a round.
static __device__ __forceinline__ Round round_by_frame(const Launch &launch, const Job &job, int frame)
{
    int earlier = 0;
    for (int i = launch.request.tasks[job.task].first_span; i != TW_NONE; i = launch.request.spans[i].next) {
        const TwSpan &span = launch.request.spans[i];
        if (span.begin <= frame && frame < span.end)
            return {i, frame, frame + 1, earlier + frame - span.begin};
        earlier += span.end - span.begin;
    }
    return {TW_NONE, 0, 0, 0};
}

// Deals the tiles of some jobs among `count` takers.
static __device__ __forceinline__ void deal_tiles(const Launch &launch, Range jobs, int rank, int count,
                                                  bool by_frame, int when)
{
    for (int j = jobs.first; j < jobs.end; j++) {
        const Job &job = launch.jobs[j];
        const int first = (rank + count - job.first_tile % count) % count;
        if (first >= job.n_tiles)
            continue;
        const Round round = by_frame ? round_by_frame(launch, job, when) : round_by_number(launch, job, when);
        for (int tile = first; tile < job.n_tiles && round.span != TW_NONE; tile += count)
            advance_tile(launch, job, round, tile);
    }
}

static __device__ __noinline__ void run_round(const Launch &launch, const Crew &crew, Blocks blocks,
                                              bool by_frame, int when)
{
    // From the last block down, so that strings and surfaces start on different ones.
    deal_tiles(launch, crew.warps, blocks.count * WARPS - 1 - warp_rank(blocks), blocks.count * WARPS,
               by_frame, when);
    __syncthreads();
    deal_tiles(launch, crew.blocks, blocks.rank, blocks.count, by_frame, when);
    meet(launch, blocks);
}

static __device__ __noinline__ void run_whole(const Launch &launch, Range jobs, int rank, int count)
{
    for (int j = jobs.first + rank; j < jobs.end; j += count) {
        const Job &job = launch.jobs[j];
        for (int i = launch.request.tasks[job.task].first_span; i != TW_NONE;
             i = launch.request.spans[i].next)
            advance_tile(launch, job, {i, launch.request.spans[i].begin, launch.request.spans[i].end, 0}, 0);
    }
    __syncthreads();
}

// By one block: ends the springs' last frame, and gives the drives their values for this one.
static __device__ __noinline__ void couple(const Launch &launch, const TwIsland &island, int frame)
{
    const TwCoupling *couplings = launch.request.couplings + island.first_coupling;
    const int rank = static_cast<int>(threadIdx.x), first_force = launch.n_inputs + launch.n_outputs;
    for (int i = rank; i < island.n_couplings; i += THREADS) {
        const TwCoupling *c = &couplings[i];
        if (tw_coupling_holds(c, frame - 1))
            launch.springs[c->spring] = tw_spring_next(
                c, signal_of(launch, first_force + c->spring)[frame - 1],
                signal_of(launch, c->from_signal)[frame - 1], signal_of(launch, c->to_signal)[frame - 1]);
    }
    __syncthreads();
    if (frame == launch.request.n_frames)
        return;
    for (int i = rank; i < island.n_couplings; i += THREADS) {
        const TwCoupling *c = &couplings[i];
        if (tw_coupling_holds(c, frame))
            signal_of(launch, first_force + c->spring)[frame] =
                tw_spring_force(c, frame, &launch.springs[c->spring]);
    }
    __syncthreads();
    for (int i = rank; i < island.n_wires; i += THREADS) {
        const TwWire &wire = launch.request.wires[island.first_wire + i];
        signal_of(launch, wire.signal)[frame] = mix(launch, wire, frame);
    }
}

static __device__ __noinline__ void run_island(const Launch &launch, const Crew &crew, Blocks blocks)
{
    for (int frame = 0;; frame++) {
        if (blocks.rank == 0)
            couple(launch, launch.request.islands[crew.island], frame);
        if (frame == launch.request.n_frames)
            return;
        meet(launch, blocks);
        run_round(launch, crew, blocks, true, frame);
    }
}

static __global__ void __launch_bounds__(THREADS, 1) compute_buffer(const __grid_constant__ Launch launch)
{
    const Blocks blocks = all_blocks();
    for (int s = 0; s < launch.request.count.stages; s++) {
        const Stage &stage = launch.stages[s];
        if (stage.wires.end > stage.wires.first) {
            mix_wires(launch, stage.wires, nullptr);
            meet(launch, blocks);
        }
        run_whole(launch, stage.whole.warps, blocks.count * WARPS - 1 - warp_rank(blocks),
                  blocks.count * WARPS);
        run_whole(launch, stage.whole.blocks, blocks.rank, blocks.count);
        for (int i = stage.block_islands.first + blocks.rank; i < stage.block_islands.end; i += blocks.count)
            run_island(launch, launch.crews[i], {0, 1});
        for (int round = 0; round < stage.n_rounds; round++)
            run_round(launch, stage.tiled, blocks, false, round);
        for (int i = stage.grid_islands.first; i < stage.grid_islands.end; i++)
            run_island(launch, launch.crews[i], blocks);
        meet(launch, blocks);
    }
    mix_wires(launch, {0, launch.n_outputs}, launch.output);
}

static_assert(sizeof(Arena) <= 64 * 1024, "the smallest supported GPU has 64 KB of shared memory");

cudaError_t kernel_prepare(int *most_blocks)
{
    int device = 0, multiprocessors = 0, on_each = 0;
    cudaError_t error =
        cudaFuncSetAttribute(compute_buffer, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Arena));
    if (error == cudaSuccess)
        error =
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, compute_buffer, THREADS, sizeof(Arena));
    if (error == cudaSuccess)
        error = cudaGetDevice(&device);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    *most_blocks = multiprocessors * on_each;
    return error;
}

cudaError_t kernel_start(const Launch &launch, int n_blocks, cudaStream_t stream)
{
    void *arguments[] = {const_cast<Launch *>(&launch)};
    return cudaLaunchCooperativeKernel(compute_buffer, n_blocks, THREADS, arguments, sizeof(Arena), stream);
}
