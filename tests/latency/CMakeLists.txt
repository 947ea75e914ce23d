foreach(name times choice drill display)
  tautwave_test(latency_${name} SOURCES ${name}_test.c LIBRARIES tautwave_cli test_scratch)
endforeach()

tautwave_test(latency_bench SOURCES bench_test.c LIBRARIES test_program)

add_executable(terminal_host terminal_host.c)
target_link_libraries(terminal_host PRIVATE tautwave_cli)
tautwave_test(latency_terminal SOURCES terminal_test.c LIBRARIES test_scratch util)
target_compile_definitions(test_latency_terminal PRIVATE TERMINAL_HOST="$<TARGET_FILE:terminal_host>")
add_dependencies(test_latency_terminal terminal_host)
