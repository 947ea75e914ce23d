// The kernel for plain solids.
#include "kernels/cuda/serve.cuh"

cudaError_t prepare_for_solids(Kernel *kernel)
{
    *kernel = {reinterpret_cast<const void *>(serve<FOR_SOLIDS>), sizeof(Arena), 0, 0, false};
    return prepare_blocks(kernel);
}
