# Checks that each folder includes only its own headers, and the interface headers of the rows above it. Run with
# cmake -DROOT=... -P.
cmake_minimum_required(VERSION 3.21)
set(rows platform base math image scene spatial ops formats shading compiled view query paging gl,cpu render
    viewer,publish)

# The first folders are sets of tools, with a header for each. Each step of a frame has one or two. `ops`, `viewer` and
# `publish` are reached through the public API alone.
set(platform_interface display files fonts headless paths process search system threads)
set(base_interface absent arena base64 blob changes cursor dictionary draft error file fork idle_workers inflate
    instruction_sets library list map memory number object path slots spare_blocks text threads uri warnings worker_job)
set(math_interface affine bounds ellipsoid float4 matrix rotation vector)
set(image_interface encode geotiff/geotiff image material_maps opengl radiance)
set(scene_interface animation/animation animation/deformer animation/fields animation/target bound clone entry geometry mesh node normal_cone
    particles/particles path primitives setting_types simulation/simulation state text/font text/label triangulate
    variants)
set(spatial_interface borders clusters cross_section feature_edges mesh_hierarchy radix_sort region vertex_cache volume)
set(formats_interface 3d_tiles/tileset crop levels export/surface format gltf/annex gltf/annotations gltf/gltf job
    las/las mesh_files/ply tiles/crs tiles/folder tiles/tileset_json)
set(shading_interface fragments glsl/glsl glsl/shader_pipeline shading)
set(compiled_interface compiled records)
set(view_interface view backend)
set(query_interface query)
set(paging_interface paging)
set(gl_interface gl)
set(cpu_interface cpu)
set(render_interface render)

# A back end sees no node, and of a frame only its draw list.
set(hidden_from_back_ends "^(scene/node|compiled/compiled|view/view|formats/.*|query/.*|paging/.*)$")

function(check_includes folder own_layer allowed)
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${folder}/*.[ch] ${ROOT}/${folder}/*.cpp)
  foreach(file ${files})
    file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include")
    foreach(line ${lines})
      string(REGEX MATCH "[\"<](([^/\">]+)/[^\">]+)\\.[a-z]+[\">]" _ "${line}")
      set(header "${CMAKE_MATCH_1}")
      set(layer "${CMAKE_MATCH_2}")
      if(line MATCHES "\\.\\./.*src/" OR (own_layer AND layer STREQUAL "..") OR
         (header MATCHES "^larch/private/" AND NOT folder MATCHES "^(src/platform|cli)$") OR
         (layer IN_LIST layers AND NOT layer STREQUAL own_layer AND NOT header IN_LIST allowed))
        message(SEND_ERROR "${file} breaks the layers: ${line}")
      endif()
    endforeach()
  endforeach()
endfunction()

string(REPLACE "," ";" layers "${rows}")

file(GLOB folders RELATIVE ${ROOT}/src ${ROOT}/src/*)
foreach(folder ${folders})
  if(NOT folder IN_LIST layers)
    message(SEND_ERROR "src/${folder} belongs to no layer")
  endif()
endforeach()

set(above)
foreach(row ${rows})
  string(REPLACE "," ";" neighbours ${row})
  set(allowed ${above})
  if("gl" IN_LIST neighbours)
    list(FILTER allowed EXCLUDE REGEX "${hidden_from_back_ends}")
  endif()
  foreach(layer ${neighbours})
    check_includes(src/${layer} ${layer} "${allowed}")
    list(TRANSFORM ${layer}_interface PREPEND ${layer}/)
    list(APPEND above ${${layer}_interface})
  endforeach()
endforeach()

foreach(folder include imgui examples python bench web)
  check_includes(${folder} "" "")
endforeach()

check_includes(cli "" "")

# Only src/platform and cli/system include the system's headers. The other folders have ISO C's, less those that call
# the system, the processors' vector instructions, and those of portable libraries.
set(portable_headers assert ctype errno float inttypes limits math "std[a-z]+" string emmintrin immintrin arm_neon
    wasm_simd128 "(larch|assimp|epoxy|fribidi|harfbuzz|spirv|webp)/.+" GLFW/glfw3 expat ft2build geotiff geovalues jansson
    libdeflate meshoptimizer microhttpd proj spng stb_dxt stb_image stb_image_resize tiffio turbojpeg xxhash widgets)
list(JOIN portable_headers "|" portable_headers)
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/src/*.[ch] ${ROOT}/cli/*.[ch])
list(FILTER files EXCLUDE REGEX "^(src/platform/[^/]+|cli/system)/")
foreach(file ${files})
  file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include *<")
  list(FILTER lines EXCLUDE REGEX "<(${portable_headers})\\.h>")
  if(lines)
    message(SEND_ERROR "${file} includes a header that is not known to be portable: ${lines}")
  endif()
endforeach()
