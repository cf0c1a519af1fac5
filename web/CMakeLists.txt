# The static site, at the top of the build folder, and its zip, which `cpack` builds.
set(site ${PROJECT_BINARY_DIR})

file(GLOB engine_sources CONFIGURE_DEPENDS engine/*.c)
add_library(web_engine OBJECT ${engine_sources} ../examples/support/models.c)
target_link_libraries(web_engine PUBLIC larch::static)

set(exports malloc lr_child lr_child_count lr_node_name lr_node_kind_of lr_node_kind_name lr_node_mesh
    lr_mesh_triangle_count lr_animation_name lr_animation_duration lr_animation_is_playing)
list(TRANSFORM exports PREPEND _)
list(JOIN exports , exports)

# A module has Emscripten's 2 GB at most, so no size is negative and no sum of two wraps round.
function(add_module name)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE web_engine)
  target_link_options(${name} PRIVATE --no-entry -sENVIRONMENT=worker -sMODULARIZE -sEXPORT_NAME=createEngine
                      -sDYNAMIC_EXECUTION=0 -sIMPORTED_MEMORY -sEXPORTED_FUNCTIONS=${exports}
                      --js-library=${CMAKE_CURRENT_SOURCE_DIR}/engine/host.js ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${site}/larch
                                           LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/engine/host.js)
endfunction()

add_library(without_threads INTERFACE)
target_sources(without_threads INTERFACE low_memory.c)
target_link_options(without_threads INTERFACE -sGLOBAL_BASE=0)

add_module(single)
target_link_libraries(single PRIVATE without_threads)
add_module(threaded -pthread -Wno-pthreads-mem-growth -sPTHREAD_POOL_SIZE=Module.helpers -sPTHREAD_POOL_SIZE_STRICT=2)

file(GLOB page_files CONFIGURE_DEPENDS page/*)
file(GLOB module_files CONFIGURE_DEPENDS module/*)
foreach(file ${page_files})
  configure_file(${file} ${site} COPYONLY)
endforeach()
foreach(file ${module_files})
  cmake_path(GET file FILENAME name)
  configure_file(${file} ${site}/larch/${name} COPYONLY)
endforeach()

install(FILES ${page_files} ../LICENSE DESTINATION .)
install(DIRECTORY ${site}/larch DESTINATION .)
include(../cmake/notices.cmake)
larch_install_notices(emscripten)
set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME larch-${PROJECT_VERSION}-web)
include(CPack)
