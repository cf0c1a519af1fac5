# features/ is one program, bench/features. Each C file in scenes/ and tiles/ is a program that writes inputs.
include_directories(.)

file(GLOB feature_sources CONFIGURE_DEPENDS features/*.c)
add_executable(bench_features ${feature_sources})
set_target_properties(bench_features PROPERTIES OUTPUT_NAME features)
target_compile_definitions(bench_features PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(bench_features PRIVATE larch::larch m)

file(GLOB generators CONFIGURE_DEPENDS scenes/*.c tiles/*.c)
foreach(source ${generators})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(bench_${name} PRIVATE larch::larch m)
endforeach()

# What python_calls.py holds Python against.
add_executable(bench_c_calls c_calls.c)
set_target_properties(bench_c_calls PROPERTIES OUTPUT_NAME c_calls)
target_link_libraries(bench_c_calls PRIVATE larch::larch)
