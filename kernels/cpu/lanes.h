// The numbers of one build of the CPU back end. TW_LANES points make a TwCells; TW_DOUBLE asks for the
// reference's precision.
#pragma once

#include "kernels/attributes.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

// A name with the build's, TW_BUILD, at its end.
#define TW_JOINED(name, build) name##_##build
#define TW_EXPANDED(name, build) TW_JOINED(name, build)
#define TW_OF_BUILD(name) TW_EXPANDED(name, TW_BUILD)

// Before a loop whose short count is a constant once it is inlined.
#ifdef __clang__
#define TW_UNROLLED _Pragma("unroll")
#else
#define TW_UNROLLED _Pragma("GCC unroll 8")
#endif

#ifdef TW_DOUBLE
typedef double TwReal;
#define tw_pow pow
#define tw_sqrt sqrt
#else
typedef float TwReal;
#define tw_pow powf
#define tw_sqrt sqrtf
#endif

#if TW_LANES == 1
typedef TwReal TwCells;
#else
typedef TwReal TwCells __attribute__((vector_size(TW_LANES * sizeof(TwReal)), may_alias));
#endif

#if TW_LANES > 4
#include <immintrin.h>
#elif TW_LANES == 4 && defined(__aarch64__)
#include <arm_neon.h>
#endif

TW_INLINE TwCells tw_cells(float value)
{
    return (TwReal)value - (TwCells){0};
}

// Not cleared.
TW_INLINE TwCells *tw_cells_new(size_t n)
{
    enum {
        LINE = 64
    };
    return aligned_alloc(LINE, (n * sizeof(TwCells) / LINE + 1) * LINE);
}

// The same for one field. Large pages spare the address cache, as a pass touches many rows or planes at once.
TW_INLINE TwCells *tw_field_new(size_t n)
{
    const size_t large = (size_t)2 << 20, size = (n * sizeof(TwCells) + large - 1) / large * large;
    if (n * sizeof(TwCells) < large)
        return tw_cells_new(n);
    TwCells *cells = aligned_alloc(large, size);
    if (cells)
        (void)madvise(cells, size, MADV_HUGEPAGE);
    return cells;
}

// Fused wherever the instruction set can.
TW_INLINE TwCells tw_cells_fma(TwCells a, TwCells b, TwCells c)
{
#if TW_LANES == 16
    return _mm512_fmadd_ps(a, b, c);
#elif TW_LANES == 8
    return _mm256_fmadd_ps(a, b, c);
#elif TW_LANES == 4 && defined(__aarch64__)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

TW_INLINE TwCells tw_cells_if_below(TwCells a, TwCells b, TwCells value)
{
#if TW_LANES == 1
    return a < b ? value : 0;
#elif TW_LANES == 16
    return _mm512_maskz_mov_ps(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), value);
#else
    return (TwCells)((a < b) & (__typeof__(a < b))value);
#endif
}

TW_INLINE TwCells tw_cells_over_moderate(TwCells a, TwCells b)
{
    return a / b;
}

#define TW_4_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3
#if TW_LANES == 16
#define TW_ALL_FROM(n) TW_4_FROM(n), TW_4_FROM((n) + 4), TW_4_FROM((n) + 8), TW_4_FROM((n) + 12)
#elif TW_LANES == 8
#define TW_ALL_FROM(n) TW_4_FROM(n), TW_4_FROM((n) + 4)
#else
#define TW_ALL_FROM(n) TW_4_FROM(n)
#endif

// The lanes of `a` from lane n on, and then those of `b`.
#if TW_LANES == 1
#define TW_SLIDE(a, b, n) ((n) == 0 ? (a) : (b))
#elif defined(__clang__)
#define TW_SLIDE(a, b, n) __builtin_shufflevector(a, b, TW_ALL_FROM(n))
#else
typedef int TwLaneIndices __attribute__((vector_size(sizeof(TwCells))));
#define TW_SLIDE(a, b, n) __builtin_shuffle(a, b, (TwLaneIndices){TW_ALL_FROM(n)})
#endif

// Lane i takes lane i + n, going round.
#if TW_LANES == 1
#define TW_ROTATE(cells, n) (cells)
#else
#define TW_ROTATE(cells, n) TW_SLIDE(cells, cells, n)
#endif

TW_INLINE TwReal tw_sum_lanes(TwCells cells)
{
#if TW_LANES == 1
    return cells;
#else
#if TW_LANES == 16
    cells += TW_ROTATE(cells, 8);
#endif
#if TW_LANES >= 8
    cells += TW_ROTATE(cells, 4);
#endif
    return (cells[0] + cells[2]) + (cells[1] + cells[3]);
#endif
}

// The even lanes of one, and the odd lanes of the other.
TW_INLINE TwCells tw_weave(TwCells even, TwCells odd)
{
#if TW_LANES == 1
    (void)odd;
    return even;
#elif TW_LANES == 16
    return _mm512_mask_blend_ps(0xaaaa, even, odd);
#elif TW_LANES == 8
    return _mm256_blend_ps(even, odd, 0xaa);
#else
    return (TwCells){even[0], odd[1], even[2], odd[3]};
#endif
}

// Each even lane changes places with the next.
TW_INLINE TwCells tw_swap_pairs(TwCells cells)
{
#if TW_LANES == 1
    return cells;
#elif TW_LANES == 16
    return _mm512_permute_ps(cells, 0xb1);
#elif TW_LANES == 8
    return _mm256_permute_ps(cells, 0xb1);
#else
    return (TwCells){cells[1], cells[0], cells[3], cells[2]};
#endif
}
