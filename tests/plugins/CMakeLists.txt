if(NOT TARGET tautwave_lv2 OR NOT TARGET tautwave_clap)
  add_test(NAME plugins COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: it needs the headers of LV2 and CLAP")
  set_tests_properties(plugins PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  return()
endif()

add_library(test_plugin_host STATIC clap_host.c host.c lv2_host.c)
target_link_libraries(test_plugin_host PUBLIC tautwave_plugin_tables PkgConfig::LV2 Threads::Threads)
target_include_directories(test_plugin_host SYSTEM PUBLIC ${CLAP_INCLUDE_DIR})

add_library(test_studio OBJECT studio.c)
target_link_libraries(test_studio PUBLIC test_plugin_host test_play_files tautwave_plugin)
set(replaced choose_live tw_live_new tw_live_status)
list(TRANSFORM replaced PREPEND LINKER:--wrap=)
target_link_options(test_studio INTERFACE ${replaced})
set(studio test_studio test_watch tautwave_lv2_objects tautwave_clap_objects)

foreach(name sound state clap lv2)
  tautwave_test(plugins_${name} SOURCES ${name}_test.c LIBRARIES ${studio})
endforeach()
tautwave_test(threads_plugins SOURCES threads_test.c LIBRARIES ${studio})
tautwave_test(plugins_quoted SOURCES quoted_test.c)
set_tests_properties(plugins_sound PROPERTIES ENVIRONMENT LOCPATH=${PROJECT_BINARY_DIR}/tests/preset/locales)

# Beside the modules.
set_target_properties(test_plugins_state PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(test_plugins_state PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" HAS_IMPORT=$<TARGET_EXISTS:tautwave-import>)
if(TARGET tautwave-import)
  add_dependencies(test_plugins_state tautwave-import)
endif()

# Other programs cannot load a sanitized plugin.
if(TAUTWAVE_SANITIZE)
  return()
endif()

set(formats lv2 clap)
set(entries lv2_descriptor clap_entry)
foreach(format entry IN ZIP_LISTS formats entries)
  add_test(NAME plugins_linking_${format} COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DREADELF=${CMAKE_READELF}
    -DPLUGIN=$<TARGET_FILE:tautwave_${format}> -DENTRY=${entry} -P ${CMAKE_CURRENT_SOURCE_DIR}/linking.cmake)
endforeach()

add_executable(plugin_bench bench.c)
target_link_libraries(plugin_bench PRIVATE test_plugin_host tautwave_common ${CMAKE_DL_LIBS})
set_target_properties(plugin_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(plugin_bench tautwave_lv2 tautwave_clap)
add_test(NAME plugins_scan_loads_no_gpu_code COMMAND plugin_bench ${PROJECT_BINARY_DIR} scan)
set_tests_properties(plugins_scan_loads_no_gpu_code PROPERTIES ENVIRONMENT LD_LIBRARY_PATH=${PROJECT_BINARY_DIR})

add_executable(test_plugins_hosts hosts_test.c)
target_link_libraries(test_plugins_hosts PRIVATE test_jack test_main)
target_compile_definitions(test_plugins_hosts PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_plugins_hosts tautwave_lv2 tautwave_clap)
foreach(host lv2_validate lv2info qtractor jalv ardour)
  add_test(NAME plugins_in_${host} COMMAND test_plugins_hosts)
  set_tests_properties(plugins_in_${host} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT PLUGIN_HOST=${host})
endforeach()
set_tests_properties(plugins_in_jalv PROPERTIES RESOURCE_LOCK jack)
