# What `cmake --install` puts in place. The result may be moved to another prefix.
include(CMakePackageConfigHelpers)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(generated ${PROJECT_BINARY_DIR}/packaging)
set(data ${CMAKE_INSTALL_DATADIR})

set_target_properties(larch_static larch_shared PROPERTIES EXCLUDE_FROM_ALL OFF)
install(TARGETS larch_cli)
install(DIRECTORY include/larch TYPE INCLUDE PATTERN private EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md TYPE DOC OPTIONAL)

# The CMake package.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/larch)
foreach(kind static shared)
  install(TARGETS larch_${kind} EXPORT larch-${kind} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT larch-${kind} NAMESPACE larch:: DESTINATION ${package_folder})
endforeach()
if(LARCH_IMGUI)
  set_target_properties(larch_imgui PROPERTIES EXCLUDE_FROM_ALL OFF)
  install(DIRECTORY imgui/include/larch TYPE INCLUDE)
  install(TARGETS larch_imgui EXPORT larch-imgui INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT larch-imgui NAMESPACE larch:: DESTINATION ${package_folder})
endif()
configure_file(${packaging}/larch-config.cmake.in ${generated}/larch-config.cmake @ONLY)
write_basic_package_version_file(${generated}/larch-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${generated}/larch-config.cmake ${generated}/larch-config-version.cmake DESTINATION ${package_folder})

# pkg-config's file. It names libraries and not packages, so that using the shared library needs none of their headers.
file(RELATIVE_PATH relative_includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN LARCH_PACKAGES_LDFLAGS " " private_libraries)
configure_file(${packaging}/larch.pc.in ${generated}/larch.pc @ONLY)
install(FILES ${generated}/larch.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The manual page and the shells' completions, from the command's own tables.
file(GLOB describe_sources CONFIGURE_DEPENDS ${packaging}/describe/*.c)
add_executable(larch_describe ${describe_sources})
set_target_properties(larch_describe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${generated})
target_include_directories(larch_describe PRIVATE cli)
target_link_libraries(larch_describe PRIVATE larch_commands)

function(larch_install_description kind folder name)
  add_custom_command(OUTPUT ${generated}/${kind} COMMAND larch_describe ${kind} > ${generated}/${kind}
                     DEPENDS larch_describe VERBATIM)
  add_custom_target(larch_${kind}_text ALL DEPENDS ${generated}/${kind})
  install(FILES ${generated}/${kind} DESTINATION ${folder} RENAME ${name})
endfunction()

larch_install_description(man ${CMAKE_INSTALL_MANDIR}/man1 larch.1)
larch_install_description(bash ${data}/bash-completion/completions larch)
larch_install_description(zsh ${data}/zsh/vendor-completions _larch)
larch_install_description(fish ${data}/fish/vendor_completions.d larch.fish)

# The desktop.
install(FILES ${packaging}/larch.desktop DESTINATION ${data}/applications)
install(FILES ${packaging}/larch.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES ${packaging}/larch.xml DESTINATION ${data}/mime/packages)
install(FILES ${packaging}/larch.thumbnailer DESTINATION ${data}/thumbnailers)
