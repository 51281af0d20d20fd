rubble_module(exporters USES collection)

find_package(TinyGLTF REQUIRED)
target_link_libraries(rubble_exporters PRIVATE TinyGLTF::TinyGLTF)

# For the viewer's page.
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(rubble_exporters PRIVATE rubble::viewer
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ZLIB::ZLIB)

# The shader that is written beside vertex animation textures, as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/vat/playback.glsl)
file(READ src/vat/playback.glsl shader)
file(CONFIGURE OUTPUT vat_shader.hpp CONTENT [[constexpr char kVatShader[] = R"(@shader@)";]] @ONLY)
target_include_directories(rubble_exporters PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
