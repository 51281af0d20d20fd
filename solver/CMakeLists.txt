rubble_module(solver USES collection fields)

find_package(hwy CONFIG REQUIRED)
target_link_libraries(rubble_solver PRIVATE hwy::hwy)
