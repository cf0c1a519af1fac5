# Checks that each folder includes only from itself and from the rows above it. Run with cmake -DROOT=... -P.
cmake_minimum_required(VERSION 3.21)
set(rows platform base math image scene spatial ops formats shading compiled view query paging gl,cpu render viewer)

function(check_includes folder allowed)
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${folder}/*.[ch] ${ROOT}/${folder}/*.cpp)
  foreach(file ${files})
    file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include")
    foreach(line ${lines})
      string(REGEX MATCH "[\"<]([^/\">]+)/" _ "${line}")
      set(layer "${CMAKE_MATCH_1}")
      if(line MATCHES "\\.\\./.*src/" OR (folder MATCHES "^src/" AND layer STREQUAL "..") OR
         (layer IN_LIST layers AND NOT layer IN_LIST allowed))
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
  foreach(layer ${neighbours})
    check_includes(src/${layer} "${above};${layer}")
  endforeach()
  list(APPEND above ${neighbours})
endforeach()

foreach(folder include cli examples python)
  check_includes(${folder} "")
endforeach()

# Only src/platform includes the system's headers. The other folders have ISO C's, less those that call the system,
# the processors' vector instructions, and those of portable libraries.
set(portable_headers assert ctype errno float inttypes limits math "std[a-z]+" string immintrin arm_neon
    "(larch|assimp|epoxy|fontconfig|fribidi|harfbuzz)/.+" GLFW/glfw3 expat ft2build jansson libdeflate
    meshoptimizer proj spng stb_image turbojpeg xxhash)
list(JOIN portable_headers "|" portable_headers)
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/src/*.[ch])
list(FILTER files EXCLUDE REGEX "^src/platform/[^/]+/")
foreach(file ${files})
  file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include *<")
  list(FILTER lines EXCLUDE REGEX "<(${portable_headers})\\.h>")
  if(lines)
    message(SEND_ERROR "${file} includes a header that is not known to be portable: ${lines}")
  endif()
endforeach()
