rubble_module(runtime USES solver)
add_subdirectory(c)
