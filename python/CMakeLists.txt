# The compiled part of the Python package. backend.py packs it with rubble/ into a wheel.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
Python_add_library(rubble_python MODULE WITH_SOABI ${sources})
rubble_compile_options(rubble_python)
# These only pass calls on, and would be slow to optimise fully.
target_compile_options(rubble_python PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(rubble_python PRIVATE RUBBLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(rubble_python PRIVATE rubble::bake pybind11::module)
set_target_properties(rubble_python PROPERTIES OUTPUT_NAME _native CXX_VISIBILITY_PRESET hidden)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(rubble_python PRIVATE LINKER:--exclude-libs,ALL $<$<CONFIG:Release>:-s>)
endif()
