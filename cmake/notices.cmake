# Installs the copyright notices of the libraries that cross/libraries built, and of the toolchain's Debian package.
function(larch_install_notices toolchain_package)
  file(GLOB notices ${LARCH_BUNDLE}/share/*/copyright /usr/share/doc/${toolchain_package}/copyright)
  list(FILTER notices EXCLUDE REGEX "/cmocka/")
  foreach(notice ${notices})
    string(REGEX MATCH "([^/]+)/copyright$" _ ${notice})
    install(FILES ${notice} DESTINATION licenses RENAME ${CMAKE_MATCH_1}.txt)
  endforeach()
endfunction()
