# rubble::c is the shared library behind rubble.h. It holds the whole game side.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rubble_c SHARED ${sources})
add_library(rubble::c ALIAS rubble_c)
rubble_compile_options(rubble_c)
# These only pass calls on, and would be slow to optimise fully.
target_compile_options(rubble_c PRIVATE $<$<CONFIG:Release>:-O1>)
# MinGW takes the copy of an empty std::optional for a use of its value.
target_compile_options(rubble_c PRIVATE $<$<BOOL:${MINGW}>:-Wno-maybe-uninitialized>)
target_compile_definitions(rubble_c PRIVATE RUBBLE_VERSION="${PROJECT_VERSION}")
target_include_directories(rubble_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>)
target_link_libraries(rubble_c PRIVATE rubble::runtime)
set_target_properties(rubble_c PROPERTIES OUTPUT_NAME rubble INTERFACE_COMPILE_FEATURES c_std_99
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# A DLL exports only what is marked.
if(APPLE)
  target_link_options(rubble_c PRIVATE LINKER:-exported_symbol,_rubble_*)
elseif(NOT WIN32)
  target_link_options(rubble_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
