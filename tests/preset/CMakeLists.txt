foreach(name values settings errors files json rooms)
  tautwave_test(preset_${name} SOURCES ${name}.c helpers.c LIBRARIES tautwave_preset)
  target_compile_definitions(test_preset_${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endforeach()

if(TARGET tautwave-import)
  tautwave_test(preset_models SOURCES models.c helpers.c LIBRARIES tautwave_preset)
  tautwave_test(preset_model_files SOURCES model_files.c LIBRARIES tautwave_static test_scratch)
  foreach(test test_preset_models test_preset_model_files)
    set_target_properties(${test} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(${test} tautwave-import)
  endforeach()
endif()

# A locale with a decimal comma, built here because few machines have one installed.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND NOT EXISTS ${locales}/comma/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(
    COMMAND ${LOCALEDEF} -c -f ${CMAKE_CURRENT_SOURCE_DIR}/comma.charmap
      -i ${CMAKE_CURRENT_SOURCE_DIR}/comma.locale ${locales}/comma
    OUTPUT_QUIET ERROR_QUIET)
endif()
tautwave_test(preset_locale SOURCES locale.c helpers.c LIBRARIES tautwave_preset)
set_tests_properties(preset_locale PROPERTIES ENVIRONMENT LOCPATH=${locales})

add_executable(preset_reference reference.c)
target_link_libraries(preset_reference PRIVATE tautwave_preset)
add_test(NAME preset_reference COMMAND preset_reference check ${PROJECT_SOURCE_DIR}/docs/presets.md)
add_custom_target(preset_docs COMMAND preset_reference write ${PROJECT_SOURCE_DIR}/docs/presets.md VERBATIM)
