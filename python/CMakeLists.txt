# Puts the whole package in python/larch under the build folder: its sources, what is generated, and the library.
find_package(Python3 3.10 REQUIRED)
set(package ${CMAKE_CURRENT_BINARY_DIR}/larch)
file(GLOB sources CONFIGURE_DEPENDS larch/*.py larch/py.typed)
file(GLOB generator_inputs CONFIGURE_DEPENDS generator/*.py ${PROJECT_SOURCE_DIR}/include/larch/*.h)

add_custom_command(OUTPUT ${package}/_generated.py BYPRODUCTS ${package}/_declarations.py
                   COMMAND Python3::Interpreter -B -m generator ${PROJECT_SOURCE_DIR}/include/larch/larch.h ${package}
                   DEPENDS ${generator_inputs} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)

add_custom_command(OUTPUT ${package}/liblarch.so
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:larch_shared> ${package}/liblarch.so
                   DEPENDS larch_shared VERBATIM)

add_custom_target(larch_python ALL COMMAND ${CMAKE_COMMAND} -E copy_if_different ${sources} ${package}
                  DEPENDS ${package}/_generated.py ${package}/liblarch.so VERBATIM)
file(MAKE_DIRECTORY ${package})
