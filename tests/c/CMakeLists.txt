rubble_tests(c rubble::runtime)
