add_library(test_play_files STATIC files.c pitch.c)
target_link_libraries(test_play_files PUBLIC test_program test_measure)

add_library(test_booth STATIC booth.c)
target_link_libraries(test_booth PUBLIC test_play_files tautwave_cli)

tautwave_test(play_events SOURCES events_test.c LIBRARIES test_booth)
tautwave_test(play_callback SOURCES callback_test.c ../support/opened_stream.c LIBRARIES test_booth test_watch)
tautwave_test(threads_play SOURCES threads_test.c LIBRARIES test_booth)
target_link_options(test_threads_play PRIVATE LINKER:--wrap=choose_cpu_fallback)

tautwave_test(play_swaps SOURCES swaps_test.c LIBRARIES test_booth)
set(replaced tw_live_new tw_live_info tw_live_status choose_cpu_fallback)
list(TRANSFORM replaced PREPEND LINKER:--wrap=)
target_link_options(test_play_swaps PRIVATE ${replaced})

add_library(test_jack STATIC jack.c)
target_link_libraries(test_jack PUBLIC test_play_files)

foreach(name sound faults)
  tautwave_test(play_jack_${name} SOURCES jack_${name}_test.c LIBRARIES test_jack PkgConfig::LIBLO PkgConfig::RTMIDI)
  # Servers share one registry, which JACK tidies as each starts and stops. So these run in turn, and had better
  # begin early.
  set_tests_properties(play_jack_${name} PROPERTIES RESOURCE_LOCK jack COST 200)
endforeach()
