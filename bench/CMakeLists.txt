# features/ is one program, bench/features. Each C file in scenes/ and tiles/ is a program that writes inputs.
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
