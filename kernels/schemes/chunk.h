// A passage's frames in chunks, and sums of delayed rows over one.
//
// Every sample is a function of earlier samples and of its own time, so it does not matter where chunks end.
#pragma once

#include "kernels/room_tables.h"
#include "kernels/schemes/passage.h"

// A rank computes this many neighbouring samples at once: a vector's worth on a CPU.
#ifndef TW_BUNDLE
#ifdef __CUDACC__
#define TW_BUNDLE 1
#else
#define TW_BUNDLE TW_RING_APRON
#endif
#endif

// Loops over samples are long already, and a GPU's code should stay small.
#ifdef __CUDA_ARCH__
#define TW_ROLLED _Pragma("unroll 1")
#else
#define TW_ROLLED
#endif

// The team shares out items 0 to n - 1.
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `item`.
#define TW_SHARE(item, n, team) TW_ROLLED for (int item = (team).rank; (item) < (n); (item) += (team).count)

typedef struct TwBundle {
    TwReal of[TW_BUNDLE];
} TwBundle;

// A chunk's frames, or its steps.
typedef struct TwChunkStretch {
    int first;  // In a row of the passage.
    int n;
    unsigned time;  // Of the first. It wraps, as rings do.
} TwChunkStretch;

typedef struct TwChunk {
    TwPassage passage;
    TwTeam team;
    const TwRoomTables *tables;
    TwDriveState *drives;
    TwHighPassState *taps;
    TwReal *samples;
    TwChunkStretch frames, steps;
    int phase;  // How far into a step the first frame begins, in 1 / frame_rate of it.
} TwChunk;

// An empty one, which tw_next_chunk() moves on from.
TW_INLINE TwChunk tw_chunk_before(TwPassage passage, TwTeam team)
{
    const TwRoomTables *tables = (const TwRoomTables *)passage.plan->tables;
    TwDriveState *drives = (TwDriveState *)passage.state;
    TwHighPassState *taps = (TwHighPassState *)(drives + tables->n_drives + 1);
    const int64_t time = passage.time + passage.span->begin, step = tw_room_steps_before(passage.plan, time);
    const TwChunk chunk = {passage,
                           team,
                           tables,
                           drives,
                           taps,
                           (TwReal *)(taps + tables->n_taps),
                           {passage.span->begin, 0, (unsigned)time},
                           {0, 0, (unsigned)step},
                           (int)(time * passage.plan->step_rate - step * passage.plan->frame_rate)};
    return chunk;
}

TW_INLINE void tw_stretch_on(TwChunkStretch *stretch, int n)
{
    stretch->first += stretch->n;
    stretch->time += (unsigned)stretch->n;
    stretch->n = n;
}

// False at the span's end.
TW_INLINE bool tw_next_chunk(TwChunk *c)
{
    const TwRoomSignals *plan = c->passage.plan;
    c->phase += c->frames.n * plan->step_rate - c->steps.n * plan->frame_rate;
    tw_stretch_on(&c->frames, tw_min(c->tables->chunk, c->passage.span->end - c->frames.first - c->frames.n));
    tw_stretch_on(&c->steps, (c->phase + c->frames.n * plan->step_rate) / plan->frame_rate);
    return c->frames.n > 0;
}

TW_INLINE const void *tw_table(const TwChunk *c, int offset)
{
    return (const char *)c->tables + offset;
}

TW_INLINE const TwEcho *tw_echoes(const TwChunk *c, int offset)
{
    return (const TwEcho *)tw_table(c, offset);
}

// ---- Rings ----

// The ring that starts at one of another's rows.
TW_INLINE TwSampleRing tw_ring_row(TwSampleRing ring, int row)
{
    ring.first += row * (ring.length + TW_RING_APRON);
    return ring;
}

// In the first row. A whole bundle may be read from there.
TW_INLINE TwReal *tw_ring_at(const TwChunk *c, TwSampleRing ring, unsigned time)
{
    return c->samples + ring.first + (time & (unsigned)(ring.length - 1));
}

TW_INLINE void tw_ring_put(const TwChunk *c, TwSampleRing ring, unsigned time, TwReal sample)
{
    TwReal *at = tw_ring_at(c, ring, time);
    *at = sample;
    if ((time & (unsigned)(ring.length - 1)) < TW_RING_APRON)
        at[ring.length] = sample;
}

// ---- Bundles ----

// A bundle of one row of a stretch. Only the first `n` of its samples count.
typedef struct TwPiece {
    int row, offset, n;
    unsigned time;
} TwPiece;

TW_INLINE int tw_count_pieces(int n_rows, TwChunkStretch stretch)
{
    return n_rows * tw_parts(stretch.n, TW_BUNDLE);
}

TW_INLINE TwPiece tw_piece(int index, TwChunkStretch stretch)
{
    const int per_row = tw_parts(stretch.n, TW_BUNDLE), offset = index % per_row * TW_BUNDLE;
    const TwPiece piece = {index / per_row, offset, TW_BUNDLE > 1 ? tw_min(TW_BUNDLE, stretch.n - offset) : 1,
                           stretch.time + (unsigned)offset};
    return piece;
}

TW_INLINE TwBundle tw_silence(void)
{
    const TwBundle zeros = {{0}};
    return zeros;
}

TW_INLINE TwBundle tw_add_echoes(const TwChunk *c, TwBundle sum, TwSampleRing ring, const TwEcho *echoes,
                                 int n, unsigned time)
{
    for (int e = 0; e < n; e++) {
        const TwReal *from =
            tw_ring_at(c, tw_ring_row(ring, echoes[e].row), time - (unsigned)echoes[e].delay);
        for (int i = 0; i < TW_BUNDLE; i++)
            sum.of[i] += echoes[e].gain * from[i];
    }
    return sum;
}

TW_INLINE void tw_piece_to_ring(const TwChunk *c, TwSampleRing ring, TwPiece piece, TwBundle bundle)
{
    for (int i = 0; i < piece.n; i++)
        tw_ring_put(c, tw_ring_row(ring, piece.row), piece.time + (unsigned)i, bundle.of[i]);
}

// `rows` points at the stretch's start in the first of a passage's rows.
TW_INLINE void tw_piece_to_rows(const TwChunk *c, TwReal *rows, TwPiece piece, TwBundle bundle)
{
    for (int i = 0; i < piece.n; i++)
        rows[piece.row * c->passage.stride + piece.offset + i] = bundle.of[i];
}

// ---- Drives ----

// Runs over the drives that are awake. The others would add only zeros.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares `drive`.
#define TW_EACH_AWAKE(drive, c)                                                                              \
    TW_ROLLED for (int drive = (c)->drives[(c)->tables->n_drives].next; (drive) < (c)->tables->n_drives;     \
                   (drive) = (c)->drives[drive].next)
// NOLINTEND(bugprone-macro-parentheses)

TW_INLINE void tw_record_drives(const TwChunk *c, TwSampleRing ring)
{
    TW_EACH_AWAKE (drive, c) {
        const TwReal *signal = c->passage.signals + drive * c->passage.stride + c->frames.first;
        const bool silent = c->passage.wires[drive].n_sends == 0;
        TW_SHARE (i, c->frames.n, c->team)
            tw_ring_put(c, tw_ring_row(ring, drive), c->frames.time + (unsigned)i, silent ? 0 : signal[i]);
    }
}
