rubble_module(fields USES core)
