cmake_minimum_required(VERSION 3.22)
project(Tautwave VERSION 0.1.0 LANGUAGES C)

option(TAUTWAVE_CUDA "Build the CUDA module if the toolkit is found" ON)
option(TAUTWAVE_TESTS "Build the tests if Check is found" ON)
option(TAUTWAVE_STRICT "Treat warnings as errors" OFF)
set(TAUTWAVE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Compiler.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(kernels)
add_subdirectory(engine)
add_subdirectory(audio_io)
add_subdirectory(host/cli)

if(TAUTWAVE_TESTS)
  pkg_check_modules(CHECK IMPORTED_TARGET check)
  if(CHECK_FOUND)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
