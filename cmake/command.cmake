# The larch command. It holds the static library, so that it starts quickly and runs from anywhere.
if(WIN32)
  set(cli_system windows)
else()
  set(cli_system posix)
endif()
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c cli/system/*.c cli/system/${cli_system}/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/cli/main\\.c$")

# Adds the folder's sources if the part is on, and otherwise its absent.c.
macro(larch_add_command_part option folder)
  file(GLOB part_sources CONFIGURE_DEPENDS cli/${folder}/*.c)
  if(${option})
    list(FILTER part_sources EXCLUDE REGEX "/absent[.]c$")
  else()
    list(FILTER part_sources INCLUDE REGEX "/absent[.]c$")
  endif()
  list(APPEND cli_sources ${part_sources})
endmacro()

larch_add_command_part(LARCH_SERVER server)
larch_add_command_part(LARCH_IMGUI workbench)

# The web page, with its script in place, as a C string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cli/page/page.html cli/page/page.js)
file(READ cli/page/page.js page_script)
file(READ cli/page/page.html page)
string(CONFIGURE "${page}" page @ONLY)
string(HEX "${page}" page)
string(REGEX REPLACE "(..)" "\\\\x\\1" page "${page}")
file(CONFIGURE OUTPUT page_start.c CONTENT "const char page_start[] = \"@page@\";\n" @ONLY)
list(APPEND cli_sources ${PROJECT_BINARY_DIR}/page_start.c)

# All but main, so that the manual page and the completions can be written from the same tables.
add_library(larch_commands OBJECT EXCLUDE_FROM_ALL ${cli_sources})
target_link_libraries(larch_commands PUBLIC larch::static pthread $<$<PLATFORM_ID:Windows>:ws2_32>)
target_include_directories(larch_commands SYSTEM PRIVATE ${LARCH_SERVER_PACKAGES_INCLUDE_DIRS})

if(LARCH_IMGUI)
  include(cmake/imgui.cmake)
  target_sources(larch_commands PRIVATE imgui/widgets.cpp)
  target_include_directories(larch_commands PRIVATE imgui)
  target_link_libraries(larch_commands PUBLIC larch::imgui larch::static)
endif()

add_executable(larch_cli EXCLUDE_FROM_ALL cli/main.c)
set_target_properties(larch_cli PROPERTIES OUTPUT_NAME larch)
target_link_libraries(larch_cli PRIVATE larch_commands)

if(PROJECT_IS_TOP_LEVEL OR LARCH_INSTALL)
  set_target_properties(larch_cli PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
