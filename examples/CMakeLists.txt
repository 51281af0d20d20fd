# rubble_example(FILE USES library... [ARGS argument...] PRINTS pattern) builds one, and tests it.
# One that reads wall.rgc is tested only if fracture_asset is there to write that.
function(rubble_example file)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PRINTS" "USES;ARGS;THROUGH")
  cmake_path(GET file STEM name)
  add_executable(${name} ${file})
  rubble_compile_options(${name})
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_link_libraries(${name} PRIVATE ${arg_USES})
  if(wall.rgc IN_LIST arg_ARGS AND NOT RUBBLE_AUTHORING)
    return()
  endif()
  if(arg_THROUGH)
    add_test(NAME example_${name} COMMAND ${arg_THROUGH} $<TARGET_FILE:${name}> ${arg_ARGS})
  else()
    add_test(NAME example_${name} COMMAND ${name} ${arg_ARGS})
  endif()
  # A pattern takes the place of the exit code, by which a sanitizer would have reported.
  set_tests_properties(example_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${arg_PRINTS}" FAIL_REGULAR_EXPRESSION Sanitizer)
  if(name STREQUAL fracture_asset)
    set_tests_properties(example_${name} PROPERTIES FIXTURES_SETUP wall_asset)
  elseif(wall.rgc IN_LIST arg_ARGS)
    set_tests_properties(example_${name} PROPERTIES FIXTURES_REQUIRED wall_asset)
  endif()
endfunction()

set(scenes ${CMAKE_CURRENT_SOURCE_DIR}/scenes)

rubble_example(break_at_run_time.cpp USES rubble::solver ARGS wall.rgc
  PRINTS "^[1-9][0-9]+ cracks, [1-9][0-9]* loose pieces")
rubble_example(level.cpp USES rubble::solver
  PRINTS "^the crate is in the goal. its top is at 0.8 m. the gate stands at 1.[0-5] rad")
rubble_example(record_and_play.cpp USES rubble::runtime ARGS wall.rgc fall.rcache
  PRINTS "^[1-9][0-9]+ events, then [45][0-9][0-9] live pieces at 1.[23] s")
rubble_example(game_loop.cpp USES rubble::runtime ARGS wall.rgc
  PRINTS "^[1-9][0-9]+ puffs of dust, [1-9][0-9]* pieces knocked out")
rubble_example(car.cpp USES rubble::runtime ARGS wall.rgc
  PRINTS "^[1-9][0-9]+ cracks. the car is [1-9][0-9]? m past the wall, at 0 m/s")
rubble_example(wall.c USES rubble::c PRINTS "^[1-9][0-9]+ cracks, [1-9][0-9]* bricks knocked out")

if(UNIX)
  rubble_example(multiplayer.cpp USES rubble::runtime ARGS wall.rgc
    THROUGH ${PROJECT_SOURCE_DIR}/tests/support/server-and-client
    PRINTS "^Both have [1-9][0-9]+ broken bonds")
endif()

if(NOT CMAKE_CROSSCOMPILING)
  find_package(Bullet QUIET)
endif()
if(BULLET_FOUND)
  rubble_example(bullet_host.cpp USES rubble::solver ${BULLET_LIBRARIES} ARGS wall.rgc
    PRINTS "^[1-9][0-9]+ cracks, [1-9][0-9]* bodies. the ball is [1-9][0-9] m past the wall")
  target_include_directories(bullet_host SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()

if(RUBBLE_AUTHORING)
  rubble_example(fracture_asset.cpp USES rubble::importers rubble::fracture ARGS wall.rgc
    PRINTS "^[45][0-9][0-9] pieces, [1-9][0-9]+ bonds, 2.400 cubic metres")
  rubble_example(bake_cache.cpp USES rubble::bake ARGS ${scenes}/wall.json wall.rcache wall.glb
    PRINTS "^181 frames, [1-9][0-9]+ broken bonds")
  rubble_example(character.cpp USES rubble::importers rubble::runtime
    ARGS wall.rgc ${scenes}/golem.glb PRINTS "^[1-9][0-9]+ cracks. its hips lie at 0.[1-9] m")
endif()
