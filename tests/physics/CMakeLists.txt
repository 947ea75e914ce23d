add_library(test_lab STATIC lab.c)
target_link_libraries(test_lab PUBLIC test_measure)

foreach(topic bars bows oversampling measure tuning modes decay energy exciters links joints levels limits defaults sheets)
  tautwave_test(physics_${topic} SOURCES ${topic}_test.c LIBRARIES test_lab)
endforeach()

add_library(test_painter STATIC painter.c)
target_link_libraries(test_painter PUBLIC test_lab PkgConfig::PNG)
tautwave_test(physics_drawn_plates SOURCES drawn_plates_test.c LIBRARIES test_painter)
tautwave_test(physics_drawn SOURCES drawn_test.c LIBRARIES test_painter)
tautwave_test(physics_reuse SOURCES reuse_test.c LIBRARIES test_painter Threads::Threads)
tautwave_test(physics_air SOURCES air_test.c LIBRARIES test_lab)
