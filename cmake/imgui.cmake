# larch::imgui, which joins Dear ImGui to a viewer. It is no part of the core library, and links neither form of that.
enable_language(CXX)
add_library(larch_imgui STATIC EXCLUDE_FROM_ALL imgui/fonts.cpp imgui/overlay.cpp)
add_library(larch::imgui ALIAS larch_imgui)
set_target_properties(larch_imgui PROPERTIES OUTPUT_NAME larch-imgui EXPORT_NAME imgui POSITION_INDEPENDENT_CODE ON)
target_compile_features(larch_imgui PRIVATE cxx_std_17)
target_compile_definitions(larch_imgui PRIVATE LARCH_STATIC)
target_include_directories(larch_imgui PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/imgui/include> PRIVATE include)
target_link_libraries(larch_imgui PUBLIC PkgConfig::LARCH_IMGUI_PACKAGES)
