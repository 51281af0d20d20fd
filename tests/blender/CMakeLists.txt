add_test(NAME blender COMMAND ${Python_EXECUTABLE} -B -m unittest test_blender
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(blender PROPERTIES SKIP_REGULAR_EXPRESSION "skipped=" ENVIRONMENT
  "RUBBLE_PROGRAM=$<TARGET_FILE:rubble_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
