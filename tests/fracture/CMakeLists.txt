rubble_tests(fracture rubble::importers rubble::exporters rubble::solver rubble_cutting_baseline)
rubble_mesh_tests(fracture)
target_compile_definitions(test_fracture PRIVATE RUBBLE_JUDGES="${PROJECT_SOURCE_DIR}/tests/judges")
