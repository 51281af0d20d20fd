rubble_tests(collection)
target_compile_definitions(test_collection PRIVATE
  RUBBLE_FORMATS_PAGE="${PROJECT_SOURCE_DIR}/docs/formats.md")
