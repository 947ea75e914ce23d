// The kernel for instruments that have only rooms.
#include "kernels/cuda/serve.cuh"

cudaError_t prepare_for_rooms(Kernel *kernel)
{
    return prepare_for_air(reinterpret_cast<const void *>(serve<FOR_ROOMS>), kernel);
}
