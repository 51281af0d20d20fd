rubble_tests(core ${ZSTD_LIBRARY})
# For reading and forging containers without the library.
target_include_directories(test_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR})
# This one tests the optimiser.
set_source_files_properties(math_test.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
rubble_compile_alone(file_test.cpp)
