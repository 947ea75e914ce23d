// What the kernel is given, at its launch and for each buffer. All pointers are as the device sees them.
#pragma once

#include "kernels/halo.h"
#include "kernels/ring.h"
#include "kernels/segments.h"

#include <cuda_runtime.h>

typedef float TwReal;
typedef float TwCells;
#ifdef __CUDA_ARCH__
#define tw_pow __powf  // Good to a few parts in a million, and a mallet's step waits for it.
#else
#define tw_pow powf
#endif
#define tw_sqrt sqrtf

TW_INLINE float tw_cells(float value)
{
    return value;
}

TW_INLINE float tw_cells_fma(float a, float b, float c)
{
    return fmaf(a, b, c);
}

TW_INLINE float tw_cells_if_below(float a, float b, float value)
{
    return a < b ? value : 0;
}

// The usual division tests for extremes, and no work can be moved across that branch.
TW_INLINE float tw_cells_over_moderate(float a, float b)
{
#ifdef __CUDA_ARCH__
    const float inverse = __fdividef(1, b), rough = a * inverse;
    return fmaf(inverse, fmaf(-b, rough, a), rough);
#else
    return a / b;
#endif
}

#include "kernels/schemes/contact.h"
#include "kernels/schemes/solid.h"

enum {
    LANES = 32,
    WARPS = 8,
    THREADS = LANES * WARPS,
};

// The tile that carries a grid. A string's belongs to a warp, and a surface's to a block. A step costs as
// much as its tile's area, so no surface's tile is more than half as high again as the one before.
enum Tiling {
    SHORT_STRING,
    MIDDLE_STRING,
    LONG_STRING,
    QUARTER,
    THREE_EIGHTHS,
    HALF,
    THREE_QUARTERS,
    SQUARE,
};

TW_INLINE constexpr int tile_width(Tiling tiling)
{
    return tiling < QUARTER ? TW_WARP_POINTS >> (LONG_STRING - tiling) : TW_BLOCK_POINTS;
}

TW_INLINE constexpr int tile_height(Tiling tiling)
{
    const int rung = tiling - QUARTER;  // Two, three, four, six and eight eighths.
    return rung < 0 ? 1 : TW_BLOCK_POINTS / 8 * (2 + rung % 2) << rung / 2;
}

// Room in shared memory for the fours of points that lie under a tile's ports. A string's always fit.
enum {
    BLOCK_PATCH_QUADS = 2158,
    WARP_PATCH_QUADS = 338,
};

TW_INLINE int quads_across(const TwPort &port)
{
    return tw_parts(port.x % 4 + port.width, 4);
}

// A point that drives push, and one drive's share of it.
struct Site {
    int x, y;
    int first_share, n_shares;
};

struct Share {
    int drive;
    float weight;
};

// A grid padded with fixed points to a whole number of overlapping tiles. Coordinates include the padding.
struct Mesh {
    TwSolid solid;
    Tiling tiling;
    bool curved;
    bool staged;  // A block fetches its next tile into shared memory while it steps one.
    int tiles_across, tiles_down;
    int width, height;
    int margin_left, margin_top;
    TwHalo halo;          // Of any depth; see depth_across().
    const int *patterns;  // For each row, where its mobilities start. Its other tables follow them.
    const float *coefficients;
    const int *kinds;  // A sheet's patterns lead here instead, and each quad's entry to its coefficients.
    // For each tile: the pattern of all its rows but the blank ones, or TW_NONE if they differ.
    const int *common_patterns;  // nullptr if all have the first's.
    int first_common_pattern;
    const TwPort *ports;  // Their rows of weights are padded to whole quads.
    const TwRecoil *recoils;
    int n_drives, n_taps, n_contacts;
    const Site *sites;
    const Share *shares;
    int n_sites;
};

enum {
    BLANK_PATTERN = 0
};

// Along a row, tiles start at whole quads.
TW_INLINE int depth_across(const Mesh &mesh)
{
    return (mesh.halo.depth + 3) & ~3;
}

TW_INLINE int count_tiles(const Mesh &mesh)
{
    return mesh.tiles_across * mesh.tiles_down;
}

// Planes in the order of TwPlane. Tiles read one copy and write the other; a field of one tile has both in
// one place.
struct Field {
    float *points[2];
    TwMalletState *mallets[2];
    struct TwAnchorState *anchors;
};

// One tile of a task.
struct Job {
    int task;
    int parity;  // The copy of its field that is current at the start of the request.
    int tile;
};

struct Range {
    int first, end;
};

// Tile `index` of `count` along an axis. The outermost tiles own their outer halos.
TW_INLINE void place(int index, int count, int size, int halo, int *tile_first, int *core_first,
                     int *core_end)
{
    *tile_first = index * (size - 2 * halo);
    *core_first = *tile_first + (index > 0 ? halo : 0);
    *core_end = *tile_first + size - (index < count - 1 ? halo : 0);
}

enum Placement {
    WHOLE,         // Fields of one tile, which run through the buffer without a barrier.
    TILED,         // A grid barrier follows each round.
    GRID_ISLAND,   // Each frame is a round, between the phases of island.cuh:
    BLOCK_ISLAND,  // the same within one block.
};

// A warp's piece of work in an island: a tap of a field, a run of its anchors, or its mallets.
struct Errand {
    int field, index;
};

// Jobs that run together.
struct Crew {
    Placement placement;
    Range strings, surfaces;
    int n_rounds;
    // The rest are an island's.
    Range anchors, taps, struck;  // Errands.
    Range wires, couplings, segments, rooms;
    bool rattles;
};

struct RoomJob {
    const struct Room *room;
    int task;
    int parity;  // As in a Job.
};

struct Stage {
    Range wires;
    Range crews;          // That all blocks share.
    Range block_islands;  // Crews too.
    Range rooms;          // Each takes all blocks.
    Range drives, taps;   // Crossings.
};

// The head of a packed request. The lists follow it.
struct Buffer {
    TwRequest request;  // Without its stages.
    const Stage *stages;
    const Crew *crews;
    const Job *jobs;
    const Errand *errands;
    const TwSegment *segments;
    const RoomJob *room_jobs;
    const TwCrossing *crossings;
    const int *steps;     // For each span: the frames between two exchanges of its tiles, or a room's steps.
    TwReply reply;        // In host memory.
    const float *viewed;  // The points of the request's view, from the grid's first point.
    int viewed_pitch, viewed_width, viewed_height;
};

struct Launch {
    const Mesh *meshes;
    const Field *fields;
    const TwGrid *grids;  // Of coupled banks. Their meshes have no ports.
    struct TwMember *members;
    struct TwDraw *draws;
    struct TwJointState *joints;
    struct Visit *visits;  // For each job of an island, as planned when the segment began.
    float *signals;
    int signal_stride;
    int n_inputs, n_outputs;
    const float *filters;
    float *lines;

    TwMailbox *mailbox;    // In host memory,
    const char *requests;  // as is the ring's circle.
    char *inbox;           // The request in hand.
    int *go;               // Whether there is one.
    uint64_t
        lease_ns;  // How long the kernel may stay for more. With 0 it takes one request, if there is one.

    // For tests: blocks dawdle by turns, and the kernel crashes at a request.
    int jitter_ns;
    uint32_t fail_at;
};

// A block's shared memory without and with a staged tile.
enum {
    ARENA_BYTES = 64 * 1024,
    STAGING_SHARED_BYTES = ARENA_BYTES + 2 * sizeof(float) * TW_BLOCK_POINTS * TW_BLOCK_POINTS,
};

// A kernel's registers are allotted for all of its code at once, so work that is never done can still slow a
// step. An instrument gets the least build that holds it.
enum Build {
    FOR_SOLIDS,  // Strings, membranes and supported plates.
    FOR_ROOMS,
    IN_FULL,  // Both, and sheets, islands and oversampling.
    N_BUILDS,
};

// One build of a kernel, on one device.
struct Kernel {
    const void *function;
    size_t shared_bytes;
    int most_blocks;  // That run at once.
    int air_rows;     // See air/layout.cuh.
    bool can_stage;
};

// Lets the kernel have all the shared memory of the current device, and counts its blocks.
static inline cudaError_t prepare_blocks(Kernel *kernel)
{
    int device = 0, multiprocessors = 0, on_each = 0, most_bytes = 0;
    cudaError_t error = cudaGetDevice(&device);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    if (error == cudaSuccess)
        error =
            cudaFuncSetAttribute(kernel->function, cudaFuncAttributeMaxDynamicSharedMemorySize, most_bytes);
    if (error == cudaSuccess)
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, kernel->function, THREADS,
                                                              kernel->shared_bytes);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    kernel->can_stage = most_bytes >= STAGING_SHARED_BYTES && on_each == 1;
    kernel->most_blocks = multiprocessors * on_each;
    return error;
}

// The builds that serve a ring. Their one argument is a Launch.
cudaError_t prepare_for_solids(Kernel *kernel);
cudaError_t prepare_for_rooms(Kernel *kernel);
cudaError_t prepare_in_full(Kernel *kernel);
