rubble_module(exporters USES collection)
