add_subdirectory(import)
add_subdirectory(preset)

add_library(tautwave_engine OBJECT
  align.c call.c engine.c watching.c
  backends/backends.c backends/costs.c backends/foresight.c backends/gpus.c backends/lead.c backends/memory.c
  backends/orderings.c backends/ranks.c backends/split.c backends/terms.c
  instrument/anchors.c instrument/bar_grid.c instrument/bodies.c instrument/cautions.c instrument/controls.c
  instrument/describe.c instrument/grid.c instrument/headroom.c instrument/heads.c instrument/instrument.c
  instrument/joints.c instrument/keys.c instrument/lags.c instrument/oversampling.c instrument/pitched.c
  instrument/places.c instrument/probes.c instrument/retune.c instrument/rooms.c instrument/routes.c
  instrument/sheet_grid.c instrument/stops.c
  live/guard.c live/levels.c live/line.c live/live.c live/process.c live/viewer.c
  physics/band_limit.c physics/banded.c physics/bar.c physics/clamped.c physics/drawn.c physics/easing.c
  physics/eigen.c physics/exciter.c physics/footprint.c physics/glide.c physics/impedance.c physics/jacobi.c
  physics/lanczos.c physics/layout.c physics/model.c physics/modes.c physics/outline.c physics/pumping.c
  physics/scratch.c physics/shapes.c physics/sheet.c physics/sheet_modes.c physics/slits.c physics/spacing.c
  physics/tuning.c physics/turned.c physics/undercut.c physics/valid_band.c
  pictures/aim.c pictures/develop.c pictures/modes.c pictures/watch.c
  play/bound.c play/bows.c play/channels.c play/chokes.c play/curbs.c play/draft.c play/expression.c play/glides.c
  play/knobs.c play/notes.c play/pitches.c play/record.c play/requests.c play/sends.c play/sympathy.c play/sysex.c
  play/ticks.c play/tunings.c play/voices.c
  room/acoustics.c room/admittance.c room/air_load.c room/air_response.c room/atmosphere.c room/boundary.c
  room/branches.c room/bulk.c room/cuts.c room/drift.c room/facts.c room/filters.c room/fit.c
  room/heads.c room/hole.c room/interior.c
  room/linings.c room/panels.c room/prism.c room/rays.c room/regions.c room/reverberation.c room/ringing.c room/room.c
  room/runs.c room/seats.c room/sight.c room/signals.c room/spacing.c room/spots.c room/tables.c room/tail.c
  room/voxels.c room/wall_table.c
  system/machine.c)
target_compile_definitions(tautwave_engine PRIVATE TW_VERSION="${PROJECT_VERSION}")

# The program and the tests carry their own copy, so that they run from anywhere.
add_library(tautwave_static STATIC)
add_library(tautwave_shared SHARED)
set_target_properties(tautwave_shared PROPERTIES
  OUTPUT_NAME tautwave VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(library tautwave_static tautwave_shared)
  target_link_libraries(${library} PRIVATE tautwave_engine tautwave_preset tautwave_kernels ${CMAKE_DL_LIBS})
endforeach()
