add_library(test_keyboard STATIC keyboard.c)
target_link_libraries(test_keyboard PUBLIC test_measure)
# Sanitizers make rendering many times slower, and find as much in a sample of it. Other builds play everything.
if(TAUTWAVE_SANITIZE)
  target_compile_definitions(test_keyboard PUBLIC SAMPLE_ONLY=1)
else()
  target_compile_definitions(test_keyboard PUBLIC SAMPLE_ONLY=0)
endif()

foreach(name presets brightness piano grand_piano guitar tom drums plate_reverb rooms)
  tautwave_test(shipped_${name} SOURCES ${name}_test.c LIBRARIES test_keyboard)
endforeach()

tautwave_test(shipped_performances SOURCES performances_test.c pieces.c LIBRARIES test_keyboard tautwave_audio_io)

# The longest test starts first, so that no core waits for it at the end.
set_tests_properties(shipped_piano PROPERTIES COST 100)
