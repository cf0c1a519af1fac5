# Assimp's worker: a program that the library holds as an array of bytes, so that nothing has to install or find it.
file(GLOB worker_sources CONFIGURE_DEPENDS src/formats/assimp/worker/*.c src/platform/posix/linux/process_worker.c)
file(GLOB math_sources CONFIGURE_DEPENDS src/math/*.c)
list(REMOVE_ITEM larch_sources ${worker_sources})

add_executable(larch_assimp_worker EXCLUDE_FROM_ALL ${worker_sources} ${math_sources})
set_target_properties(larch_assimp_worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/assimp)
target_include_directories(larch_assimp_worker PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(larch_assimp_worker PRIVATE PkgConfig::LARCH_ASSIMP_PACKAGES m)
# A sanitizer reserves terabytes of address space, which the worker's limit on memory would refuse.
target_compile_options(larch_assimp_worker PRIVATE -fno-sanitize=all -ffunction-sections)
target_link_options(larch_assimp_worker PRIVATE -fno-sanitize=all -s LINKER:--gc-sections)

set(worker_bytes ${PROJECT_BINARY_DIR}/src/formats/assimp/executable.c)
add_custom_command(OUTPUT ${worker_bytes}
                   COMMAND ${CMAKE_COMMAND} -DINPUT=$<TARGET_FILE:larch_assimp_worker> -DOUTPUT=${worker_bytes}
                           -DNAME=lr_assimp_executable -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
                   DEPENDS larch_assimp_worker ${CMAKE_CURRENT_LIST_DIR}/embed.cmake VERBATIM)
list(APPEND larch_sources ${worker_bytes})
