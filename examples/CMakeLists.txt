function(rubble_example name)
  add_executable(${name} ${name}.cpp)
  rubble_compile_options(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

rubble_example(break_at_run_time rubble::solver)
rubble_example(level rubble::solver)
rubble_example(record_and_play rubble::runtime)
if(NOT RUBBLE_AUTHORING)
  return()
endif()
rubble_example(fracture_asset rubble::importers rubble::fracture)
rubble_example(bake_cache rubble::bake)

add_test(NAME example_fracture_asset COMMAND fracture_asset wall.rgc)
set_tests_properties(example_fracture_asset PROPERTIES FIXTURES_SETUP wall_asset
  PASS_REGULAR_EXPRESSION "^[45][0-9][0-9] pieces, [1-9][0-9]+ bonds, 2.400 cubic metres")

add_test(NAME example_break_at_run_time COMMAND break_at_run_time wall.rgc)
set_tests_properties(example_break_at_run_time PROPERTIES FIXTURES_REQUIRED wall_asset
  PASS_REGULAR_EXPRESSION "^[1-9][0-9]+ cracks, [1-9][0-9]* loose pieces")

add_test(NAME example_record_and_play COMMAND record_and_play wall.rgc fall.rcache)
set_tests_properties(example_record_and_play PROPERTIES FIXTURES_REQUIRED wall_asset
  PASS_REGULAR_EXPRESSION "^[1-9][0-9]+ events, then [45][0-9][0-9] live pieces at 1.[23] s")

add_test(NAME example_level COMMAND level)
set_tests_properties(example_level PROPERTIES PASS_REGULAR_EXPRESSION
  "^the crate is in the goal; its top is at 0.8 m; the gate stands at 1.[0-5] rad")

add_test(NAME example_bake_cache
  COMMAND bake_cache ${CMAKE_CURRENT_SOURCE_DIR}/scenes/wall.json wall.rcache wall.glb)
set_tests_properties(example_bake_cache PROPERTIES
  PASS_REGULAR_EXPRESSION "^181 frames, [1-9][0-9]+ broken bonds")

# A pattern takes the place of the exit code, by which a sanitizer would have reported.
set_tests_properties(example_fracture_asset example_break_at_run_time example_bake_cache example_level
  example_record_and_play PROPERTIES FAIL_REGULAR_EXPRESSION "Sanitizer")
