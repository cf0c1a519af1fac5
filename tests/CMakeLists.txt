# Each LAYER/test_NAME.c is a cmocka program, built by the target test_LAYER_NAME and run as the test LAYER/NAME.
# The other C files in its folder are linked to it, as are those in support/ and in its folder for the system.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

if(WIN32)
  set(system windows)
  set(patience 900) # Wine is slow with files and with contexts of OpenGL.
else()
  set(system posix)
  set(patience 300)
endif()
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c support/${system}/*.c)
if(EMSCRIPTEN)
  list(FILTER support_sources EXCLUDE REGEX "/desktop[.]c$")
endif()
add_library(tests_support STATIC ${support_sources})
target_include_directories(tests_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(tests_support PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                                                 BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(tests_support PUBLIC larch::larch ${larch_dependencies} PkgConfig::CMOCKA)
if(WIN32)
  target_include_directories(tests_support PUBLIC support/windows)
  target_compile_options(tests_support PUBLIC -include ${CMAKE_CURRENT_SOURCE_DIR}/support/windows/posix.h)
  target_compile_options(tests_support PUBLIC -Wno-sometimes-uninitialized) # A failed assertion does not return.
elseif(EMSCRIPTEN)
  target_link_libraries(tests_support INTERFACE without_threads)
  target_link_options(tests_support INTERFACE -sNODERAWFS -sEXIT_RUNTIME)
  target_link_options(tests_support INTERFACE -sWASM_ASYNC_COMPILATION=0) # Or it would pass a path to Node.js's fetch.
endif()
list(JOIN larch_absent_parts "," absent_parts)
set_source_files_properties(support/parts.c PROPERTIES COMPILE_DEFINITIONS ABSENT_PARTS="${absent_parts}")

# The programs that test nothing but an optional part. In the others, single tests skip themselves.
set(programs_of_LARCH_OPENGL "gl/test_(random_shaders|device|occlusion)|viewer/test_host")
set(programs_of_LARCH_GLSL "gl/test_(shaders|shader_language|random_shaders)")
set(programs_of_LARCH_WINDOW "viewer/test_(viewer|window)|examples/test_(keys|simulator|inspector)")
set(programs_of_LARCH_IMGUI "viewer/test_workbench.*|examples/test_imgui")
set(programs_of_LARCH_TEXT "scene/test_text")
set(programs_of_LARCH_PROJ "tiles/test_georeference")
set(programs_of_LARCH_TIFF "image/test_tiff")
set(programs_of_LARCH_GEOTIFF "tiles/test_maps")
set(programs_of_LARCH_WEBP "image/test_webp")
set(programs_of_LARCH_SERVER "cli/test_serve")
set(programs_of_LARCH_ASSIMP "formats/test_assimp.*")

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
if(WIN32)
  # These need X11, sockets, signals or ffmpeg. Most of what they test is tried from outside, in windows/.
  list(FILTER programs EXCLUDE REGEX "^(examples/.*|viewer/test_(window|workbench.*)|cli/test_(serve|video)|formats/test_assimp_worker)\\.c$")
elseif(EMSCRIPTEN)
  # A few that are quick under Node.js, and that meet the vector instructions, the heap and 32-bit pointers.
  list(FILTER programs INCLUDE REGEX "^(base/test_containers|cpu/test_(coverage|textures)|formats/test_(dxf|gltf_write|terrain))\\.c$")
else()
  list(FILTER programs EXCLUDE REGEX "^windows/")
endif()
foreach(part ${larch_absent_parts})
  list(FILTER programs EXCLUDE REGEX "^(${programs_of_${part}})\\.c$")
endforeach()

foreach(source ${programs})
  string(REGEX MATCH "^(.*)/test_(.*)\\.c$" _ ${source})
  set(layer ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})

  if(NOT TARGET tests_${layer})
    file(GLOB shared_sources CONFIGURE_DEPENDS ${layer}/*.c)
    list(FILTER shared_sources EXCLUDE REGEX "/test_[^/]*$")
    if(shared_sources)
      add_library(tests_${layer} STATIC ${shared_sources})
      target_link_libraries(tests_${layer} PUBLIC tests_support)
    else()
      add_library(tests_${layer} ALIAS tests_support)
    endif()
  endif()

  add_executable(test_${layer}_${name} ${source})
  target_link_libraries(test_${layer}_${name} PRIVATE tests_${layer} $<TARGET_NAME_IF_EXISTS:larch_manifest>)
  add_test(NAME ${layer}/${name} COMMAND test_${layer}_${name})
  set_tests_properties(${layer}/${name} PROPERTIES TIMEOUT ${patience})
  if(layer STREQUAL "viewer") # They are long and mostly wait, so they start first.
    set_tests_properties(${layer}/${name} PROPERTIES COST 200)
  endif()
endforeach()

add_test(NAME project/layers
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/project/layers.cmake)

# Never built. It tells clang-tidy how to read the files that only other projects and configurations compile.
file(GLOB other_sources CONFIGURE_DEPENDS install/*.c ../fuzz/*.c ../cmake/*.c ../cli/*/absent.c ../web/*.c
     ../web/engine/*.c)
add_library(tests_lint_only OBJECT EXCLUDE_FROM_ALL ${other_sources} ${larch_unused_sources})
target_link_libraries(tests_lint_only PRIVATE tests_support)

# The tests that use larch from outside are written for pytest.
if(LARCH_PYTHON AND LARCH_INSTALL)
  find_package(Python3 REQUIRED)
  foreach(test python:python/tests docs:tests/docs page:tests/page install:tests/install/test_installed.py)
    string(REPLACE ":" ";" test ${test})
    list(POP_FRONT test name)
    add_test(NAME outside/${name} COMMAND Python3::Interpreter -B -m pytest ${test}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(outside/${name} PROPERTIES TIMEOUT 600 COST 100
                         ENVIRONMENT "LARCH_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
  endforeach()
endif()
