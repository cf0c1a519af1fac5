# The toolchain for WebAssembly with SIMD: Debian's Emscripten. It only links, since emcc takes longer to start than most
# files take to compile, and its Clang 14 reads a float again after it has been overwritten, to fill a vector with it.
set(CMAKE_SYSTEM_NAME Emscripten)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(EMSCRIPTEN ON)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_SYSROOT /usr/share/emscripten/cache/sysroot)
set(CMAKE_C_COMPILER clang-16)
set(CMAKE_CXX_COMPILER clang++-16)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# The first two lines are what `emcc --cflags` prints. Code that is compiled for threads also links without them.
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER_TARGET wasm32-unknown-emscripten)
  set(CMAKE_${language}_FLAGS_INIT "-Xclang -iwithsysroot/include/compat -D_LIBCPP_ABI_VERSION=2 -fignore-exceptions \
      -mllvm -combiner-global-alias-analysis=false -mllvm -enable-emscripten-sjlj -mllvm -disable-lsr \
      -pthread -msimd128 -mnontrapping-fptoint")
  set(CMAKE_${language}_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "A smaller module than with -O3")
endforeach()

# Debian's modules for Node.js are not on the path of any other Node.js.
set(CMAKE_C_LINK_EXECUTABLE "env NODE_PATH=/usr/share/nodejs emcc <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")

set(cross_target web)
include(${CMAKE_CURRENT_LIST_DIR}/prefix.cmake)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L\"${LARCH_BUNDLE}/lib\"")
