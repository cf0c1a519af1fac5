# The static site, at the top of the build folder, and its zip, which `cpack` builds.
set(site ${PROJECT_BINARY_DIR})

file(GLOB engine_sources CONFIGURE_DEPENDS engine/*.c)
add_library(web_engine OBJECT ${engine_sources} ../cli/framing.c ../examples/support/models.c)
target_link_libraries(web_engine PUBLIC larch::static)

set(exports malloc lr_child lr_child_count lr_node_name lr_node_kind_of lr_node_kind_name lr_node_mesh
    lr_mesh_triangle_count lr_animation_name lr_animation_duration lr_animation_is_playing)
list(TRANSFORM exports PREPEND _)
list(JOIN exports , exports)

# The limits on nesting count on a stack as large as Linux's. Below 2 GB, no sum of two sizes wraps round.
# Binaryen, which would run from -O2, takes a minute to make the module no faster.
function(add_module name)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE web_engine)
  target_link_options(${name} PRIVATE -O1 --no-entry -sENVIRONMENT=worker -sMODULARIZE -sEXPORT_NAME=createEngine
                      -sDYNAMIC_EXECUTION=0 -sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=32MB -sMAXIMUM_MEMORY=2GB
                      -sTOTAL_STACK=8MB -sEXPORTED_FUNCTIONS=${exports} -sIMPORTED_MEMORY
                      --js-library=${CMAKE_CURRENT_SOURCE_DIR}/engine/host.js ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${site}/larch
                                           LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/engine/host.js)
endfunction()

add_module(single -sGLOBAL_BASE=0)
target_sources(single PRIVATE low_memory.c)
add_module(threaded -pthread -Wno-pthreads-mem-growth -sDEFAULT_PTHREAD_STACK_SIZE=8MB -sPTHREAD_POOL_SIZE=Module.helpers
           -sPTHREAD_POOL_SIZE_STRICT=2)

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
