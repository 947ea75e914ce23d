// What a block keeps in shared memory.
#pragma once

#include "kernels/cuda/launch.cuh"

// Points of a mesh.
struct Box {
    int left, top, right, bottom;
};

// One tile in one round.
struct Visit {
    const Mesh *mesh;
    const TwSpan *span;
    const TwStrike *strikes;
    const TwWire *wires;
    int begin, end;
    Box tile, core;
    int common_pattern;
    const float *points_before;
    float *points_after;
    const TwMalletState *mallets_before;
    TwMalletState *mallets_after;
    float *signals;  // The task's first.
    int signal_stride;
};

// Slots and patches are described in ports.cuh.
struct BlockMemory {
    float4 rims[2][2][WARPS][LANES];  // [turn][first row, last row]
    float4 patches[BLOCK_PATCH_QUADS];
    uint16_t slots[tile_width(SQUARE) * tile_height(SQUARE) / 4];
};

struct WarpMemory {
    float4 patches[WARP_PATCH_QUADS];
    uint16_t slots[2 * tile_width(LONG_STRING) / 4];
};

struct TeamState {
    TwMalletState mallets[TW_MAX_STRIKES];
    int n_slots;
};

// Warps that hold strings and a block that holds a surface take turns.
struct Arena {
    union {
        BlockMemory block;
        WarpMemory warps[WARPS];
    };
    TeamState teams[WARPS];
    Visit visits[WARPS];  // Each warp has its own copy.
};

static __device__ __forceinline__ Arena &arena()
{
    extern __shared__ float4 shared_memory[];
    return *reinterpret_cast<Arena *>(shared_memory);
}

static __device__ __forceinline__ int lane_index()
{
    return static_cast<int>(threadIdx.x) % LANES;
}

static __device__ __forceinline__ int warp_index()
{
    return static_cast<int>(threadIdx.x) / LANES;
}

static __device__ __forceinline__ Visit &current_visit()
{
    return arena().visits[warp_index()];
}
