rubble_tests(fields)
