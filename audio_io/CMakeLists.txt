pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET GLOBAL sndfile)
pkg_check_modules(SOXR REQUIRED IMPORTED_TARGET soxr)

add_library(tautwave_audio_io STATIC midi_file.c midi_track.c sound_reader.c sound_sink.c sound_writer.c
  staged_file.c)
target_link_libraries(tautwave_audio_io PRIVATE PkgConfig::SNDFILE PkgConfig::SOXR m)

pkg_check_modules(PORTAUDIO REQUIRED IMPORTED_TARGET portaudio-2.0)
pkg_check_modules(RTMIDI REQUIRED IMPORTED_TARGET GLOBAL rtmidi>=5)
pkg_check_modules(LIBLO REQUIRED IMPORTED_TARGET GLOBAL liblo)

add_library(tautwave_devices STATIC audio_devices.c audio_stream.c jack_period.c drivers.c midi_ports.c
  midi_stream.c osc_packet.c osc_server.c)
target_link_libraries(tautwave_devices
  PRIVATE PkgConfig::PORTAUDIO PkgConfig::RTMIDI PkgConfig::LIBLO Threads::Threads ${CMAKE_DL_LIBS} m)
