add_executable(bench_broad_phase EXCLUDE_FROM_ALL main.cpp sweep_and_prune.cpp workloads.cpp)
rubble_compile_options(bench_broad_phase)
target_include_directories(bench_broad_phase PRIVATE ${PROJECT_SOURCE_DIR}/solver/src)
target_link_libraries(bench_broad_phase PRIVATE rubble::solver)
