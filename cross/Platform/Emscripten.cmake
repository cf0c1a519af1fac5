# What CMake asks about the system that web.cmake names.
set(UNIX ON)
set(CMAKE_EXECUTABLE_SUFFIX .js)
set(CMAKE_CROSSCOMPILING_EMULATOR node)
