# What every later release must keep. Add to this folder, but never change what a release has put here.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(test_promises ${sources})
rubble_compile_options(test_promises)
target_compile_options(test_promises PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(test_promises PRIVATE RUBBLE_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/v1")
target_link_libraries(test_promises PRIVATE rubble_test_support rubble::solver)
add_test(NAME promises COMMAND test_promises)

# These are only compiled and linked.
add_executable(promised_c v1/program.c)
target_link_libraries(promised_c PRIVATE rubble::c)
if(RUBBLE_AUTHORING)
  add_executable(promised_cpp v1/program.cpp)
  target_compile_options(promised_cpp PRIVATE -O0 -Wno-missing-field-initializers)
  target_link_libraries(promised_cpp PRIVATE rubble::bake)
  add_test(NAME promised_scene COMMAND rubble_cli bake ${CMAKE_CURRENT_SOURCE_DIR}/v1/scene.json
    -o promised.rcache --no-cache)
endif()
