rubble_tests(importers)
rubble_mesh_tests(importers)
