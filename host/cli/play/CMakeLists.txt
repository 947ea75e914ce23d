target_sources(tautwave_cli PRIVATE deck.c frame_clock.c inbox.c knobs.c list_devices.c midi_in.c osc_in.c desk.c
  patch.c play.c programs.c show_loop.c show_report.c stage.c tapes.c)
target_link_libraries(tautwave_cli PUBLIC tautwave_devices tautwave_fifo Threads::Threads)
