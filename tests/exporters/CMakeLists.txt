find_package(nlohmann_json REQUIRED)
rubble_tests(exporters nlohmann_json::nlohmann_json rubble::importers)
rubble_mesh_tests(exporters)
target_compile_definitions(test_exporters PRIVATE RUBBLE_JUDGES="${PROJECT_SOURCE_DIR}/tests/judges")

add_test(NAME install_gltf_validator WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/judges
  COMMAND sh -c "test -d node_modules/gltf-validator || npm ci --no-audit --no-fund")
set_tests_properties(install_gltf_validator PROPERTIES FIXTURES_SETUP gltf_validator)
set_tests_properties(exporters exporters_meshes PROPERTIES FIXTURES_REQUIRED gltf_validator)
