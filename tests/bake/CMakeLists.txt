rubble_tests(bake)
