# Assimp's worker: a program that the library holds as an array of bytes, so that nothing has to install or find it.
pkg_check_modules(LARCH_ASSIMP REQUIRED IMPORTED_TARGET assimp)

set(worker_only "/src/formats/assimp/worker/|/src/base/process_worker\\.c$")
set(worker_sources ${larch_sources})
list(FILTER worker_sources INCLUDE REGEX "${worker_only}|/src/math/")
list(FILTER larch_sources EXCLUDE REGEX "${worker_only}")

add_executable(larch_assimp_worker EXCLUDE_FROM_ALL ${worker_sources})
set_target_properties(larch_assimp_worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/assimp)
target_include_directories(larch_assimp_worker PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(larch_assimp_worker PRIVATE PkgConfig::LARCH_ASSIMP m)
# A sanitizer reserves terabytes of address space, which the worker's limit on memory would refuse.
target_compile_options(larch_assimp_worker PRIVATE -fno-sanitize=all -ffunction-sections)
target_link_options(larch_assimp_worker PRIVATE -fno-sanitize=all -s LINKER:--gc-sections)

set(worker_bytes ${PROJECT_BINARY_DIR}/assimp/executable.c)
add_custom_command(OUTPUT ${worker_bytes}
                   COMMAND ${CMAKE_COMMAND} -DINPUT=$<TARGET_FILE:larch_assimp_worker> -DOUTPUT=${worker_bytes}
                           -DNAME=lr_assimp_executable -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
                   DEPENDS larch_assimp_worker ${CMAKE_CURRENT_LIST_DIR}/embed.cmake VERBATIM)
larch_add_objects(larch_assimp_executable ${worker_bytes})
