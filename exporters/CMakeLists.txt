rubble_module(exporters USES collection)

find_package(TinyGLTF REQUIRED)
target_link_libraries(rubble_exporters PRIVATE TinyGLTF::TinyGLTF)

# For the viewer's page.
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(rubble_exporters PRIVATE rubble::viewer nlohmann_json::nlohmann_json ZLIB::ZLIB)
