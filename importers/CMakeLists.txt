rubble_module(importers USES collection)
