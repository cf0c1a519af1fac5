cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)

find_package(larch 0.1 REQUIRED)
add_executable(shared ../render.c)
target_link_libraries(shared PRIVATE larch::larch)

find_package(larch REQUIRED COMPONENTS static)
add_executable(static ../render.c)
target_link_libraries(static PRIVATE larch::static)
