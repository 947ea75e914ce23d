// The kernel: one cooperative launch computes a whole buffer of a whole instrument.
//
// It has as many blocks of THREADS as the device holds at once. For each stage they mix the drives, and then
// run its crews; launch.cuh says which barriers each has. Last they mix the outputs.
//
// Tiles are advanced from one place in the code, so that all of it can be inlined. Behind a call the
// assembler orders a step's instructions to save registers, and it takes half as long again.
//
// Every loop round a grid barrier has a count from the launch's arguments, the same in all blocks, and
// nothing polls. So all blocks leave together, whatever the host does.
#include "kernels/cuda/advance.cuh"
#include "kernels/cuda/rounds.cuh"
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

static __device__ __forceinline__ void meet(const Launch &launch, Blocks blocks)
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
static __device__ __forceinline__ void mix_wires(const Launch &launch, Range wires, float *output)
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

// Deals jobs among `count` teams like that of TILING. A whole field takes all its rounds at once.
template <Tiling TILING>
static __device__ __forceinline__ void run_jobs(const Launch &launch, Range jobs, int rank, int count,
                                                Placement placement, int when)
{
    using T = Team<TILING>;
    Visit &visit = Ports<TILING>::team().visit;
    for (int job = jobs.first + rank, round = when; job < jobs.end;) {
        if (T::rank() == 0)
            plan_visit(launch, launch.jobs[job], placement, round, visit);
        T::sync();
        if (visit.begin < visit.end) {
            if constexpr (!T::BLOCK)
                advance_string(visit);
            else if (visit.mesh.solid == TW_SOLID_MEMBRANE)
                advance_surface<TW_SOLID_MEMBRANE>(visit);
            else
                advance_surface<TW_SOLID_PLATE>(visit);
        }
        const bool more = placement == WHOLE && visit.span.next != TW_NONE;
        round = more ? round + 1 : when;
        job += more ? 0 : count;
        T::sync();
    }
}

// By one block: ends the springs' last frame, and gives the drives their values for this one.
static __device__ __forceinline__ void couple(const Launch &launch, const TwIsland &island, int frame)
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

static __device__ __forceinline__ void run_crew(const Launch &launch, const Crew &crew)
{
    const Blocks blocks = crew.placement == BLOCK_ISLAND ? Blocks{0, 1} : all_blocks();
    const bool island = crew.placement >= GRID_ISLAND;
    for (int round = 0;; round++) {
        if (island && blocks.rank == 0)
            couple(launch, launch.request.islands[crew.island], round);
        if (round == crew.n_rounds)
            return;
        if (island)
            meet(launch, blocks);
        // Strings are dealt from the last block down, and surfaces from the first up.
        const int n_warps = blocks.count * WARPS;
        run_jobs<LONG_STRING>(launch, crew.strings, n_warps - 1 - warp_rank(blocks), n_warps, crew.placement,
                              round);
        __syncthreads();
        run_jobs<SQUARE>(launch, crew.surfaces, blocks.rank, blocks.count, crew.placement, round);
        if (crew.placement != WHOLE)
            meet(launch, blocks);
    }
}

static __global__ void __launch_bounds__(THREADS, 1) compute_buffer(const __grid_constant__ Launch launch)
{
    const Blocks blocks = all_blocks();
    for (const Stage *stage = launch.stages; stage < launch.stages + launch.request.count.stages; stage++) {
        if (stage->wires.end > stage->wires.first) {
            mix_wires(launch, stage->wires, nullptr);
            meet(launch, blocks);
        }
        // All the shared crews, then this block's islands.
        for (int n = stage->crews.first;; n++) {
            const int own = n - stage->crews.end;
            const int crew = own < 0 ? n : stage->block_islands.first + blocks.rank + own * blocks.count;
            if (crew >= stage->block_islands.end)
                break;
            run_crew(launch, launch.crews[crew]);
        }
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
