add_library(test_slab_bodies STATIC bodies.c)
target_link_libraries(test_slab_bodies PUBLIC test_cases)

tautwave_test(slabs_cpu SOURCES cpu_test.c LIBRARIES test_slab_bodies)
tautwave_test(slabs_cuda SOURCES cuda_test.c LIBRARIES test_slab_bodies)
tautwave_test(slabs_mpi SOURCES mpi_test.c LIBRARIES test_program)
target_compile_definitions(test_slabs_mpi PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")

# What slabs_mpi has mpirun start.
add_executable(test_slabs_rank rank.c)
target_link_libraries(test_slabs_rank PRIVATE test_slab_bodies test_main)
add_dependencies(test_slabs_mpi test_slabs_rank)
if(TARGET tautwave-mpi)
  add_dependencies(test_slabs_rank tautwave-mpi)
  find_package(MPI QUIET COMPONENTS C)
  tautwave_test(slabs_post SOURCES post_test.c $<TARGET_OBJECTS:tautwave-mpi> LIBRARIES MPI::MPI_C)
  set_tests_properties(slabs_post PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)  # Open MPI leaks.
endif()

# Beside the modules, where the library looks for them.
set_target_properties(test_slabs_cuda test_slabs_rank PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
