cmake_minimum_required(VERSION 3.21)
project(larch VERSION 0.1.0 LANGUAGES C DESCRIPTION "A scene graph that opens, draws and converts OpenSceneGraph's files")

option(LARCH_TESTS "Build the tests" OFF)
option(LARCH_EXAMPLES "Build the examples and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LARCH_INSTALL "Build the command and both libraries, with the rules that install them" ${PROJECT_IS_TOP_LEVEL})
option(LARCH_PYTHON "Build the Python package, into python/larch" OFF)
option(LARCH_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)
option(LARCH_COVERAGE "Count the lines that run, for gcov" OFF)
set(LARCH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/compiler.cmake)

# Windows finds a program's libraries and workers beside it.
if(WIN32 AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

include(cmake/library.cmake)

# A browser has no use for the command, the examples or a package.
if(EMSCRIPTEN)
  add_subdirectory(web)
  set(LARCH_EXAMPLES OFF)
  set(LARCH_INSTALL OFF)
else()
  include(cmake/command.cmake)
endif()

if(WIN32)
  include(cmake/windows.cmake)
elseif(LARCH_INSTALL)
  include(cmake/install.cmake)
  include(cmake/debian.cmake)
endif()

if(LARCH_PYTHON)
  add_subdirectory(python)
endif()

if(LARCH_EXAMPLES)
  add_subdirectory(examples)
  if(NOT WIN32)
    add_subdirectory(bench)
  endif()
endif()

if(LARCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
