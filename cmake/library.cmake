# The library. Its objects are compiled once, in a form that suits both a static and a shared library.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
set(larch_packages libturbojpeg spng stb libdeflate jansson expat)
file(GLOB_RECURSE larch_sources CONFIGURE_DEPENDS src/*.c)

# One system's folder.
set(larch_can_be_shared ON)
if(WIN32)
  set(other_systems posix|web)
elseif(EMSCRIPTEN)
  set(other_systems windows|posix/linux)
  set(larch_can_be_shared OFF)
else()
  set(other_systems windows|web)
endif()
list(FILTER larch_sources EXCLUDE REGEX "/src/platform/(${other_systems})/")

# The library counts on blocks that are aligned for vectors, and Emscripten's own build of its malloc gives only 8 bytes.
if(EMSCRIPTEN)
  cmake_path(SET malloc NORMALIZE ${CMAKE_SYSROOT}/../../system/lib/dlmalloc.c)
  set_source_files_properties(${malloc} PROPERTIES COMPILE_OPTIONS "-w;-fno-builtin;-DMALLOC_ALIGNMENT=16")
  list(APPEND larch_sources ${malloc})
endif()

# Adds to larch_packages for the parts that are on, and takes those that are off out of larch_sources.
include(cmake/parts.cmake)
if(VCPKG_TOOLCHAIN)
  include(cmake/vcpkg.cmake)
endif()

pkg_check_modules(LARCH_PACKAGES REQUIRED IMPORTED_TARGET ${larch_packages})
pkg_check_modules(LARCH_XXHASH REQUIRED libxxhash) # Compiled in from its header.
set(larch_dependencies PkgConfig::LARCH_PACKAGES meshoptimizer Threads::Threads m ${CMAKE_DL_LIBS})

# Compiles sources as the object library `name`, and adds the result to larch_objects.
function(larch_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ${larch_can_be_shared} C_VISIBILITY_PRESET hidden)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${name} SYSTEM PRIVATE ${larch_opened_includes} ${LARCH_XXHASH_INCLUDE_DIRS})
  target_compile_definitions(${name} PRIVATE LARCH_BUILDING LARCH_VERSION="${PROJECT_VERSION}")
  # Without this, position-independent code could not inline the library's own public functions.
  target_compile_options(${name} PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
  target_link_libraries(${name} PRIVATE ${larch_dependencies})
  set(larch_objects ${larch_objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# Takes the CPU back end's kernels out of larch_sources, and compiles them once for each instruction set.
include(cmake/kernels.cmake)

# Takes the workers' sources out of larch_sources, and adds ones that hold the finished programs.
include(cmake/workers.cmake)

larch_add_objects(larch_core ${larch_sources})

foreach(kind static shared)
  string(TOUPPER ${kind} type)
  add_library(larch_${kind} ${type} EXCLUDE_FROM_ALL ${larch_objects})
  add_library(larch::${kind} ALIAS larch_${kind})
  set_target_properties(larch_${kind} PROPERTIES OUTPUT_NAME larch EXPORT_NAME ${kind} LINKER_LANGUAGE C)
  target_include_directories(larch_${kind} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(larch_${kind} PRIVATE ${larch_dependencies})
endforeach()

# Before 1.0, each minor version may change the binary interface.
set_target_properties(larch_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(WIN32)
  set_target_properties(larch_shared PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
  set_target_properties(larch_static PROPERTIES OUTPUT_NAME larch-static)
  target_compile_definitions(larch_static INTERFACE LARCH_STATIC)
else()
  target_link_options(larch_shared PRIVATE LINKER:--as-needed)
endif()

# The tests call functions that the shared library hides.
if(BUILD_SHARED_LIBS AND NOT LARCH_TESTS)
  add_library(larch::larch ALIAS larch_shared)
else()
  add_library(larch::larch ALIAS larch_static)
endif()

if(LARCH_SANITIZE MATCHES "address")
  add_library(larch_known_leaks OBJECT cmake/leaks.c)
  target_link_libraries(larch_static INTERFACE $<BUILD_INTERFACE:$<TARGET_OBJECTS:larch_known_leaks>>
                                               $<BUILD_INTERFACE:larch_known_leaks>)
endif()
