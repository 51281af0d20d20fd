rubble_module(exporters USES collection)

find_package(TinyGLTF REQUIRED)
target_link_libraries(rubble_exporters PRIVATE TinyGLTF::TinyGLTF)
