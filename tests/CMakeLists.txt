find_package(Catch2 REQUIRED)
if(RUBBLE_AUTHORING)
  find_package(Python REQUIRED)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(rubble_test_support STATIC ${support_sources})
rubble_compile_options(rubble_test_support)
target_include_directories(rubble_test_support PUBLIC .)
target_link_libraries(rubble_test_support PUBLIC Catch2::Catch2 rubble::collection)
target_compile_definitions(rubble_test_support PUBLIC RUBBLE_CATCH_VERSION=${Catch2_VERSION_MAJOR})
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

# rubble_tests(MODULE [library...]) makes test_MODULE from the current folder. It sees the
# module's private headers. Cases tagged [meshes] need the folder that RUBBLE_MESHES names, and
# are reported as skipped without it.
function(rubble_tests module)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${module} ${sources})
  rubble_compile_options(test_${module})
  # Tests spend their time in the library, and Catch2's macros are slow to optimise.
  target_compile_options(test_${module} PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Thread>:-O0>)
  target_include_directories(test_${module} PRIVATE ${PROJECT_SOURCE_DIR}/${module}/src)
  target_link_libraries(test_${module} PRIVATE rubble_test_support rubble::${module} ${ARGN})
  add_test(NAME ${module} COMMAND test_${module} "~[meshes]~[slow]~[soak]")
endfunction()

# Put before a test's command, this exits with 77 instead if there are no meshes.
set(needs_meshes sh -c "test -n \"$RUBBLE_MESHES\" && exec \"$@\" || exit 77" sh)

function(rubble_mesh_tests module)
  add_test(NAME ${module}_meshes COMMAND ${needs_meshes} $<TARGET_FILE:test_${module}> "[meshes]")
  set_tests_properties(${module}_meshes PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

if(RUBBLE_AUTHORING)
  add_test(NAME bench COMMAND ${Python_EXECUTABLE} -B -m unittest discover -s bench
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(bench PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/bench/harness)
  add_test(NAME docs COMMAND ${Python_EXECUTABLE} -B -m unittest discover -s docs
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endif()

# A program that links sanitized libraries would need their flags.
if(RUBBLE_AUTHORING AND RUBBLE_INSTALL AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check prefix ${PROJECT_BINARY_DIR})
endif()

add_subdirectory(pinned)
add_subdirectory(promises)
if(RUBBLE_AUTHORING)
  add_subdirectory(fuzz)
endif()

# Each other folder is named after the module that it tests.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH module)
  if(TARGET rubble_${module})
    add_subdirectory(${module})
  endif()
endforeach()
