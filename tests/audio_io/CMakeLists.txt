foreach(name midi_file midi_corpus sound_reader sound_writer)
  tautwave_test(${name} SOURCES ${name}_test.c LIBRARIES test_scratch)
endforeach()
target_compile_definitions(test_midi_corpus PRIVATE SCRIPTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
