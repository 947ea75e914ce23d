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
    float *square_patches;
};

// Warps that hold strings and a block that holds a surface take turns.
struct Arena {
    union {
        struct {
            float4 rims[2][2][WARPS][LANES];  // [turn][first row, last row]
            float strip_patches[2 * tile_width(STRIP) * tile_height(STRIP)];
        };
        float string_patches[WARPS][2 * TW_WARP_POINTS];
    };
    TwMalletState mallets[WARPS][TW_MAX_STRIKES];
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
