add_test(NAME install_playwright WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND sh -c "test -d node_modules/playwright-core || npm ci --ignore-scripts --no-audit --no-fund")
add_test(NAME viewer COMMAND node viewer_test.js WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(install_playwright PROPERTIES FIXTURES_SETUP playwright)
set_tests_properties(viewer PROPERTIES
  FIXTURES_REQUIRED playwright ENVIRONMENT RUBBLE_PROGRAM=$<TARGET_FILE:rubble_cli>)
