# To write compressed samples.
find_package(meshoptimizer REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)

rubble_tests(importers meshoptimizer::meshoptimizer PkgConfig::minizip)
rubble_mesh_tests(importers)
