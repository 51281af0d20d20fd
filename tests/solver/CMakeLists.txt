rubble_tests(solver $<TARGET_NAME_IF_EXISTS:rubble_fracture>)
