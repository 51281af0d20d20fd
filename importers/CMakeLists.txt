rubble_module(importers USES collection)
rubble_compile_plainly(src/fbx.cpp)

find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
# These have no CMake package that is the same on every system.
pkg_check_modules(import_libraries REQUIRED IMPORTED_TARGET draco minizip stb)
target_link_libraries(rubble_importers PRIVATE assimp::assimp meshoptimizer::meshoptimizer
  nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::import_libraries)
