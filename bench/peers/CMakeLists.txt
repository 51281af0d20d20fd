# Other solvers, run on the race's scenes. A project of its own, so that rubble's build never looks
# for them. scripts/bench configures it once for each PEER.
cmake_minimum_required(VERSION 3.22)
project(rubble_peers LANGUAGES CXX)

find_package(nlohmann_json REQUIRED)
add_executable(race ${PEER}.cpp race.cpp)
target_compile_features(race PRIVATE cxx_std_20)
target_compile_options(race PRIVATE -Wall -Wextra)
target_link_libraries(race PRIVATE nlohmann_json::nlohmann_json)

if(PEER STREQUAL "bullet")
  find_package(Bullet REQUIRED)
  target_include_directories(race SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(race PRIVATE ${BULLET_LIBRARIES})
elseif(PEER STREQUAL "jolt")
  find_package(Jolt REQUIRED)
  # The package is a Distribution build, but its target would turn on the profiler and the debug
  # renderer in a Release consumer, and those change its ABI.
  get_target_property(defines Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  list(FILTER defines EXCLUDE REGEX "JPH_PROFILE_ENABLED|JPH_DEBUG_RENDERER")
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${defines}")
  target_compile_options(race PRIVATE -fno-rtti)
  target_link_libraries(race PRIVATE Jolt::Jolt)
endif()
