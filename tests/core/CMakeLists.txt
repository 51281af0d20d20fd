rubble_tests(core ${ZSTD_LIBRARY})
# For reading and forging containers without the library.
target_include_directories(test_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR})
