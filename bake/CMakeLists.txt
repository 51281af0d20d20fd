find_package(nlohmann_json 3.10 REQUIRED)

rubble_module(bake USES importers fracture runtime exporters)
target_link_libraries(rubble_bake PRIVATE rubble::viewer $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
