rubble_module(collection USES core)
