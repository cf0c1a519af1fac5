# The libFuzzer targets. This is a project of its own, since it needs Clang; ./run builds it.
cmake_minimum_required(VERSION 3.21)
project(larch_fuzz LANGUAGES C)

# The check of pointer arithmetic is left out, since it objects to NULL + 0, the end of every empty list.
add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=pointer-overflow -fno-sanitize-recover=all -O1 -gline-tables-only)
add_link_options(-fsanitize=fuzzer,address,undefined)
add_subdirectory(.. larch EXCLUDE_FROM_ALL)

# Nothing is drawn, so only the layers up to the formats are compiled, with the workers that they hold.
get_target_property(sources larch_core SOURCES)
list(FILTER sources INCLUDE REGEX "/src/(platform|base|math|image|scene|spatial|ops|formats)/|/workers/(assimp|draco)")
set_property(TARGET larch_core PROPERTY SOURCES ${sources})
add_library(readers STATIC)
target_link_libraries(readers PUBLIC larch_core)
target_include_directories(readers PUBLIC ../include ../src)

# One program serves every target of its kind. The suffix comes from the environment.
foreach(kind scene image path mtl attr)
  add_executable(fuzz_${kind} ${kind}.c common.c)
  target_link_libraries(fuzz_${kind} PRIVATE readers)
endforeach()
