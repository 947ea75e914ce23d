#pragma once

// For test_suite(): skips the program unless there is a GPU, and otherwise keeps Check from forking, which a
// CUDA context does not survive.
void require_gpu(void);
