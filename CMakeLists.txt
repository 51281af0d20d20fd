cmake_minimum_required(VERSION 3.22)
project(rubble VERSION 0.1.0 LANGUAGES C CXX)

option(RUBBLE_AUTHORING "Build import, fracture, export and the rubble program" ON)
option(RUBBLE_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(RUBBLE_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(RubbleTargets)

add_subdirectory(core)
add_subdirectory(collection)
add_subdirectory(fields)
add_subdirectory(solver)

if(RUBBLE_AUTHORING)
  add_subdirectory(importers)
  add_subdirectory(fracture)
  add_subdirectory(exporters)
  add_subdirectory(bake)
  add_subdirectory(cli)
endif()

if(RUBBLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench/cutting)
endif()
