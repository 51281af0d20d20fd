set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE ON)
set(CGAL_DATA_DIR unused)
find_package(CGAL REQUIRED)
find_path(VORO_INCLUDE_DIR voro++.hh PATH_SUFFIXES voro++ REQUIRED)
find_library(VORO_LIBRARY voro++ REQUIRED)

# Slow to compile, so it is built only for the benchmark, or for the fracture tests that it judges.
add_library(rubble_cutting_baseline STATIC EXCLUDE_FROM_ALL baseline.cpp)
rubble_compile_options(rubble_cutting_baseline)
target_include_directories(rubble_cutting_baseline INTERFACE .)
target_include_directories(rubble_cutting_baseline SYSTEM PUBLIC ${VORO_INCLUDE_DIR})
target_link_libraries(rubble_cutting_baseline
  PUBLIC rubble::collection ${VORO_LIBRARY} PRIVATE CGAL::CGAL)
