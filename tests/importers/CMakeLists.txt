# To write compressed samples.
find_package(meshoptimizer REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)

rubble_tests(importers meshoptimizer::meshoptimizer PkgConfig::minizip)
rubble_mesh_tests(importers)
set_tests_properties(importers PROPERTIES
  ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)
