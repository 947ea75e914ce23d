// What differs between the C and CUDA compilers.
#pragma once

#ifdef __CUDACC__
#define TW_INLINE static __host__ __device__ __forceinline__
#else
#define TW_INLINE static inline __attribute__((always_inline, unused))
#endif

TW_INLINE int tw_min(int a, int b)
{
    return a < b ? a : b;
}

TW_INLINE int tw_max(int a, int b)
{
    return a > b ? a : b;
}

// How many parts of `size` cover `n`.
TW_INLINE int tw_parts(int n, int size)
{
    return (n + size - 1) / size;
}
