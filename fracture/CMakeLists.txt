rubble_module(fracture USES collection)
