# The larch command. It holds the static library, so that it starts quickly and runs from anywhere.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/cli/main\\.c$")

# All but main, so that the manual page and the completions can be written from the same tables.
add_library(larch_commands OBJECT EXCLUDE_FROM_ALL ${cli_sources})
target_link_libraries(larch_commands PUBLIC larch::static)

add_executable(larch_cli EXCLUDE_FROM_ALL cli/main.c)
set_target_properties(larch_cli PROPERTIES OUTPUT_NAME larch)
target_link_libraries(larch_cli PRIVATE larch_commands)

if(PROJECT_IS_TOP_LEVEL OR LARCH_INSTALL)
  set_target_properties(larch_cli PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
