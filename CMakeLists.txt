cmake_minimum_required(VERSION 3.21)
project(larch VERSION 0.1.0 LANGUAGES C DESCRIPTION "A scene graph that opens, draws and converts OpenSceneGraph's files")

option(LARCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LARCH_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(LARCH_WARNINGS_AS_ERRORS "Stop at a compiler warning" ${PROJECT_IS_TOP_LEVEL})
option(LARCH_COVERAGE "Count the lines that run, for gcov" OFF)
set(LARCH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
endif()

include(cmake/compiler.cmake)
include(cmake/library.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
if(cli_sources)
  add_executable(larch_cli ${cli_sources})
  set_target_properties(larch_cli PROPERTIES OUTPUT_NAME larch)
  target_link_libraries(larch_cli PRIVATE larch::larch)
endif()

if(LARCH_EXAMPLES)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()

if(LARCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
