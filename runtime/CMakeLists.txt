rubble_module(runtime USES solver)
