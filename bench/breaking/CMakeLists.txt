if(NOT RUBBLE_AUTHORING)
  return()
endif()

add_executable(bench_breaking EXCLUDE_FROM_ALL main.cpp)
rubble_compile_options(bench_breaking)
target_link_libraries(bench_breaking PRIVATE rubble::fracture rubble::solver)
