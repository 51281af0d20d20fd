# Someone else's project. ../check copies it out of the checkout, with the examples that it builds.
cmake_minimum_required(VERSION 3.22)
project(game C CXX)

if(RUBBLE_URL)
  include(FetchContent)
  FetchContent_Declare(rubble GIT_REPOSITORY ${RUBBLE_URL} GIT_TAG ${RUBBLE_COMMIT})
  FetchContent_MakeAvailable(rubble)
else()
  find_package(rubble REQUIRED COMPONENTS bake c)
endif()

add_executable(bake_cache bake_cache.cpp)
target_link_libraries(bake_cache PRIVATE rubble::bake)
add_executable(wall wall.c)
target_link_libraries(wall PRIVATE rubble::c)
