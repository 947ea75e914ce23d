# The program that the library runs when a preset names a 3-D model.
pkg_check_modules(ASSIMP IMPORTED_TARGET assimp)
if(NOT ASSIMP_FOUND)
  message(STATUS "Rooms can only be boxes: reading 3-D models needs assimp")
  return()
endif()

add_executable(tautwave-import budget.c main.c obj.c opener.c polygon.c reader.c scene.c)
set_target_properties(tautwave-import PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(tautwave-import PRIVATE PkgConfig::ASSIMP m)
