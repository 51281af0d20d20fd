if(NOT RUBBLE_AUTHORING)
  return()
endif()

add_executable(bench_fracture EXCLUDE_FROM_ALL main.cpp)
rubble_compile_options(bench_fracture)
target_link_libraries(bench_fracture PRIVATE rubble::fracture)
