cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)

include(FetchContent)
FetchContent_Declare(larch GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(larch)

add_executable(fetched ../render.c)
target_link_libraries(fetched PRIVATE larch::larch)
