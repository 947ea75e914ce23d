foreach(name midi_file midi_corpus sound_reader sound_writer long_file)
  tautwave_test(${name} SOURCES ${name}_test.c LIBRARIES test_scratch)
endforeach()
target_compile_definitions(test_midi_corpus PRIVATE SCRIPTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_options(test_long_file PRIVATE LINKER:--wrap=pwrite)

tautwave_test(audio_stream SOURCES audio_stream_test.c ../support/opened_stream.c
  LIBRARIES tautwave_devices test_scratch)
tautwave_test(midi_ports SOURCES midi_ports_test.c LIBRARIES tautwave_devices PkgConfig::RTMIDI)
