# The module that the library loads when a GPU is wanted. It targets the cards present, or Hopper if there are
# none, unless CMAKE_CUDA_ARCHITECTURES says otherwise.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE cards RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
  if(failed OR NOT cards)
    set(cards 9.0)
  endif()
  list(REMOVE_DUPLICATES cards)
  string(REPLACE "." "" CMAKE_CUDA_ARCHITECTURES "${cards}")
endif()
enable_language(CUDA)

add_library(tautwave-cuda MODULE backend.cu card.cu cut.cu device.cu dispatch.cu errands.cu full_kernel.cu heap.cu
  kernel.cu memory.cu meshes.cu plain.cu ring.cu schedule.cu seams.cu sheet_tables.cu)
set_target_properties(tautwave-cuda PROPERTIES
  CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY Static CUDA_VISIBILITY_PRESET hidden)
target_compile_options(tautwave-cuda PRIVATE --fmad=false -ftz=true -lineinfo -Xcompiler=-Wall,-Wextra,-Wshadow
  $<$<BOOL:${TAUTWAVE_STRICT}>:--Werror=all-warnings>)
# It has a thread and an exit handler, and outlives the plugins that load it.
target_link_options(tautwave-cuda PRIVATE LINKER:-z,nodelete)
add_subdirectory(air)
add_subdirectory(slabs)
add_subdirectory(sync)
