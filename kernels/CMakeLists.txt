add_library(tautwave_kernels OBJECT cpu/builds.c cpu/pool.c)
target_link_libraries(tautwave_kernels PUBLIC Threads::Threads m)

# cpu_build(NAME LANES flag...): one more build of cpu.c, whose constructor is tw_cpu_new_NAME.
function(cpu_build name lanes)
  add_library(tautwave_cpu_${name} OBJECT cpu/cpu.c)
  target_compile_definitions(tautwave_cpu_${name} PRIVATE TW_CPU_NEW=tw_cpu_new_${name} TW_LANES=${lanes})
  target_compile_options(tautwave_cpu_${name} PRIVATE ${ARGN})
  target_sources(tautwave_kernels INTERFACE $<TARGET_OBJECTS:tautwave_cpu_${name}>)
endfunction()

cpu_build(reference 1 -DTW_DOUBLE)
cpu_build(scalar 1 -fno-tree-vectorize -fno-tree-slp-vectorize)
cpu_build(baseline 4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  cpu_build(avx2 8 -mavx2 -mfma)
  cpu_build(avx512 16 -mavx512f -mfma)
endif()
