rubble_module(solver USES collection fields)
