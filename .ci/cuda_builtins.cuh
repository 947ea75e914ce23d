// What nvcc has built in and clang-tidy 14 lacks.
#pragma once

// Empty, because the C++ library also writes this word inside attributes.
#define __noinline__

template <typename T>
__device__ T __ldcg(const T *from);

template <typename T>
__device__ T __ldcv(const T *from);

template <typename T>
__device__ void __stcg(T *to, T value);
