find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(rubble_cli ${sources})
add_executable(rubble::cli ALIAS rubble_cli)
rubble_compile_options(rubble_cli)
target_link_libraries(rubble_cli PRIVATE rubble::bake CLI11::CLI11 fmt::fmt)
target_compile_definitions(rubble_cli PRIVATE RUBBLE_VERSION="${PROJECT_VERSION}")
set_target_properties(rubble_cli PROPERTIES
  OUTPUT_NAME rubble RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11 is slow to optimise and quick enough without.
set_source_files_properties(src/arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
