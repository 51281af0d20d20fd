rubble_module(importers USES collection)

find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
# These have no CMake package that is the same on every system.
pkg_check_modules(rubble_import_libraries REQUIRED IMPORTED_TARGET draco minizip stb)
target_link_libraries(rubble_importers PRIVATE assimp::assimp meshoptimizer::meshoptimizer
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml
  PkgConfig::rubble_import_libraries)
