rubble_module(fracture USES collection)

set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE ON)
set(CGAL_DATA_DIR unused)  # Or CGAL warns that its sample data is missing.
find_package(CGAL REQUIRED)
# A library of its own keeps CGAL's compiler options, such as -frounding-math, off the cutter.
add_library(rubble_delaunay STATIC delaunay/delaunay.cpp)
rubble_compile_options(rubble_delaunay)
# CGAL is all headers, so whoever links an installed copy needs only its numbers.
target_link_libraries(rubble_delaunay PRIVATE
  $<BUILD_INTERFACE:CGAL::CGAL> $<INSTALL_INTERFACE:PkgConfig::rubble_exact_numbers>)
rubble_share_internally(rubble_delaunay delaunay)
target_link_libraries(rubble_fracture PRIVATE rubble_delaunay)
