# The programs behind scripts/bench, which builds those that it needs. peers/ is a project of its own.

find_package(nlohmann_json 3.10 REQUIRED)

# rubble_benchmark(NAME [library...]) makes bench_NAME from the folder of that name.
function(rubble_benchmark name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/baseline.cpp$")
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${sources})
  rubble_compile_options(bench_${name})
  target_include_directories(bench_${name} PRIVATE .)
  target_link_libraries(bench_${name} PRIVATE nlohmann_json::nlohmann_json ${ARGN})
endfunction()

add_subdirectory(cutting)

rubble_benchmark(breaking rubble::fracture rubble::solver)
rubble_benchmark(broad_phase rubble::solver)
rubble_benchmark(caches rubble::runtime)
rubble_benchmark(cutting rubble_cutting_baseline rubble::importers)
rubble_benchmark(fracture rubble::fracture)
rubble_benchmark(soak rubble::fracture rubble::runtime)
rubble_benchmark(steady rubble::bake)
target_include_directories(bench_broad_phase PRIVATE ${PROJECT_SOURCE_DIR}/solver/src)
target_include_directories(bench_steady PRIVATE ${PROJECT_SOURCE_DIR}/bake/src)
