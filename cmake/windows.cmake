# What Windows's programs carry, and the zip, which `cpack` builds. All that runs lies in one folder.
enable_language(RC)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)

# The manifest, for larch's own programs.
add_library(larch_manifest OBJECT EXCLUDE_FROM_ALL ${packaging}/windows/program.rc)
target_include_directories(larch_manifest PRIVATE ${packaging}/windows)
target_link_libraries(larch_manifest INTERFACE $<TARGET_OBJECTS:larch_manifest>)
target_link_libraries(larch_cli PRIVATE larch_manifest)

# The libraries that larch opens while it runs, and PROJ's data. A minimal build opens none.
set(opened_libraries "")
if(LARCH_BUNDLE AND NOT LARCH_MINIMAL)
  file(GLOB opened_libraries CONFIGURE_DEPENDS ${LARCH_BUNDLE}/bin/*.dll)
  foreach(library ${opened_libraries})
    configure_file(${library} ${PROJECT_BINARY_DIR} COPYONLY)
  endforeach()
endif()
if(LARCH_BUNDLE AND LARCH_PROJ)
  file(COPY ${LARCH_BUNDLE}/share/proj/data/ DESTINATION ${PROJECT_BINARY_DIR}/proj)
endif()

if(NOT LARCH_INSTALL)
  return()
endif()

set_target_properties(larch_shared PROPERTIES EXCLUDE_FROM_ALL OFF)
install(TARGETS larch_cli ${larch_workers} DESTINATION .)
install(TARGETS larch_shared EXPORT larch-shared RUNTIME DESTINATION . ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(FILES ${opened_libraries} README.md CHANGELOG.md LICENSE DESTINATION .)
install(DIRECTORY include docs examples imgui DESTINATION . PATTERN CMakeLists.txt EXCLUDE PATTERN widgets.* EXCLUDE
        PATTERN private EXCLUDE)
if(LARCH_BUNDLE AND LARCH_PROJ)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/proj DESTINATION .)
endif()

include(cmake/notices.cmake)
larch_install_notices(mingw-w64-common)

include(CMakePackageConfigHelpers)
install(EXPORT larch-shared NAMESPACE larch:: DESTINATION lib/cmake/larch)
configure_file(${packaging}/larch-config.cmake.in packaging/larch-config.cmake @ONLY)
write_basic_package_version_file(packaging/larch-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/packaging/larch-config.cmake ${PROJECT_BINARY_DIR}/packaging/larch-config-version.cmake
        DESTINATION lib/cmake/larch)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME larch-${PROJECT_VERSION}-windows-x64)
set(CPACK_STRIP_FILES ON)
if(PROJECT_IS_TOP_LEVEL)
  include(CPack)
endif()
