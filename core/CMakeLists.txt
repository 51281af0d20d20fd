rubble_module(core)
