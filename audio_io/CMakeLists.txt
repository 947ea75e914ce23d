pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET GLOBAL sndfile)
pkg_check_modules(SOXR REQUIRED IMPORTED_TARGET soxr)

add_library(tautwave_audio_io STATIC midi_file.c midi_track.c sound_reader.c sound_sink.c sound_writer.c
  staged_file.c)
target_link_libraries(tautwave_audio_io PRIVATE PkgConfig::SNDFILE PkgConfig::SOXR m)
