// The kernel for any instrument.
#include "kernels/cuda/serve.cuh"

cudaError_t prepare_in_full(Kernel *kernel)
{
    return prepare_for_air(reinterpret_cast<const void *>(serve<IN_FULL>), kernel);
}
