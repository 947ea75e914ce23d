add_library(test_cases STATIC cases.c compare.c)
target_link_libraries(test_cases PUBLIC test_rig)

foreach(name cpu_accuracy cpu_repeats cuda sync)
  tautwave_test(backends_${name} SOURCES ${name}.c LIBRARIES test_cases)
endforeach()

# Beside the CUDA module, where the library looks for it.
set_target_properties(test_backends_cuda test_backends_sync PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
