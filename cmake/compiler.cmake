# The language, the warnings and the instrumentation of every target.
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -fno-math-errno
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  add_compile_options(-Wno-missing-field-initializers) # Unlike GCC, it also warns of fields that are meant to be zero.
endif()

# The limits on nesting count on a stack as large as Linux's.
if(WIN32)
  add_link_options(LINKER:--stack,8388608)
elseif(EMSCRIPTEN)
  add_link_options(-sTOTAL_STACK=8MB -sDEFAULT_PTHREAD_STACK_SIZE=8MB -sINITIAL_MEMORY=32MB -sALLOW_MEMORY_GROWTH)
  add_link_options(-O1 -sWASM_BIGINT) # Otherwise Binaryen would rework the whole module.
endif()

# A parent project that names no level of optimization would otherwise get a renderer that crawls.
get_directory_property(inherited_options COMPILE_OPTIONS)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT "${CMAKE_C_FLAGS};${inherited_options}" MATCHES "-O")
  add_compile_options(-O3 -DNDEBUG)
endif()

if(LARCH_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

if(LARCH_SANITIZE)
  add_compile_options(-fsanitize=${LARCH_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${LARCH_SANITIZE})
endif()

if(LARCH_COVERAGE)
  add_compile_options(--coverage -fprofile-update=atomic)
  add_link_options(--coverage)
endif()
