rubble_tests(runtime $<TARGET_NAME_IF_EXISTS:rubble_fracture>)
