add_library(test_player STATIC player.c promises.c)
target_link_libraries(test_player PUBLIC test_measure)

tautwave_test(live_guard SOURCES guard_test.c LIBRARIES test_measure)
tautwave_test(threads_live SOURCES cpu_test.c ring_test.c LIBRARIES test_player)
tautwave_test(live_cuda SOURCES cuda_test.c LIBRARIES test_player)

# Beside the CUDA module, where the library looks for it.
set_target_properties(test_live_cuda PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
