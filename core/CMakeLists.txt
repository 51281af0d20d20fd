rubble_module(core)
rubble_compile_alone(src/hash.cpp)

find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
target_include_directories(rubble_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR})
target_link_libraries(rubble_core PRIVATE Threads::Threads ${ZSTD_LIBRARY})

# -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON builds with plain threads alone.
find_package(TBB 2021 CONFIG QUIET)
if(TBB_FOUND)
  target_link_libraries(rubble_core PRIVATE TBB::tbb)
  target_compile_definitions(rubble_core PRIVATE RUBBLE_HAS_TBB)
endif()
