# The program is tested from outside, in Python, so that no code of ours reads what it writes.
function(rubble_cli_test name)
  add_test(NAME cli_${name} COMMAND ${ARGN} ${Python_EXECUTABLE} -B -m unittest test_${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli_${name} PROPERTIES
    ENVIRONMENT RUBBLE_PROGRAM=$<TARGET_FILE:rubble_cli> SKIP_RETURN_CODE 77)
endfunction()

rubble_cli_test(commands)
rubble_cli_test(bake)
rubble_cli_test(levels)
rubble_cli_test(limits)
rubble_cli_test(breaking)
rubble_cli_test(cast)
rubble_cli_test(examples)
rubble_cli_test(export)
rubble_cli_test(usd)
rubble_cli_test(vat)
rubble_cli_test(events)
rubble_cli_test(smash)
rubble_cli_test(view)
rubble_cli_test(meshes ${needs_meshes})
set_tests_properties(cli_bake cli_levels cli_breaking cli_export cli_smash cli_meshes
  PROPERTIES FIXTURES_REQUIRED gltf_validator)
if(CMAKE_CXX_FLAGS MATCHES sanitize)
  set_property(TEST cli_limits APPEND PROPERTY ENVIRONMENT RUBBLE_SANITIZED=1)
endif()
set_tests_properties(cli_vat PROPERTIES FIXTURES_REQUIRED "gltf_validator;playwright")

add_executable(write_late_cache write_late_cache.cpp)
rubble_compile_options(write_late_cache)
target_link_libraries(write_late_cache PRIVATE rubble::collection)
