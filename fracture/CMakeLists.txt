rubble_module(fracture USES collection)
rubble_compile_plainly(src/subdivide/recut.cpp)

set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE ON)
set(CGAL_DATA_DIR unused)  # Or CGAL warns that its sample data is missing.
find_package(CGAL REQUIRED)
# A library of its own keeps CGAL's compiler options, such as -frounding-math, off the cutter.
add_library(rubble_delaunay STATIC delaunay/delaunay.cpp)
rubble_compile_options(rubble_delaunay)
target_link_libraries(rubble_delaunay PRIVATE CGAL::CGAL)
target_include_directories(rubble_delaunay
  INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/delaunay>)
target_link_libraries(rubble_fracture PRIVATE rubble_delaunay)
