# The examples reach no code that the other tests do not, so sanitizers would only make them slow.
if(TAUTWAVE_SANITIZE)
  return()
endif()

tautwave_test(docs_examples SOURCES examples_test.c LIBRARIES test_jack)
target_compile_definitions(test_docs_examples PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_docs_examples tautwave_shared test_property_stability)
foreach(optional tautwave-import plugin_bench)
  if(TARGET ${optional})
    add_dependencies(test_docs_examples ${optional})
  endif()
endforeach()
set_tests_properties(docs_examples PROPERTIES RESOURCE_LOCK jack)
