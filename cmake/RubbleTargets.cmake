# How every target in the project is compiled.

if(PROJECT_IS_TOP_LEVEL)
  find_program(CCACHE_PROGRAM ccache)
  if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these allowances, ccache keeps nothing that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE_PROGRAM})
  endif()
endif()

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

function(rubble_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # A fused multiply-add rounds differently, and would make results depend on the processor.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
    -fno-semantic-interposition -Wall -Wextra -Wno-missing-field-initializers
    $<$<BOOL:${RUBBLE_WERROR}>:-Werror>)
  # When g++ 12 packs scalars into vectors, it skips the rounding from double to float and back.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
endfunction()

# rubble_precompile(TARGET [header...]) precompiles the usual standard headers, and those given.
# Parsing them is nearly half of a file's time. A target with few files would not earn that back.
function(rubble_precompile target)
  get_target_property(sources ${target} SOURCES)
  list(LENGTH sources count)
  if(count LESS 8)
    return()
  endif()
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <bit> <cmath> <cstdint>
    <filesystem> <functional> <limits> <map> <memory> <numeric> <optional> <set> <span> <string>
    <string_view> <tuple> <utility> <variant> <vector> ${ARGN})
  # Or ccache would see a new header each time that it was built.
  target_compile_options(${target} PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

# rubble_compile_plainly(FILE...) leaves the precompiled header out. With one, g++ 12 forgets which
# warnings the standard library turns off, and wrongly reports some strings as out of bounds.
function(rubble_compile_plainly)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# rubble_module(NAME [USES module...]) makes rubble::NAME from the current folder, in which
# include/ is the public API, internal/ is for the modules above it, and src/ is private.
function(rubble_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(rubble_${name} STATIC ${sources})
  add_library(rubble::${name} ALIAS rubble_${name})
  rubble_compile_options(rubble_${name})
  rubble_precompile(rubble_${name})
  target_include_directories(rubble_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/internal>
    PRIVATE src)
  list(TRANSFORM arg_USES PREPEND rubble::)
  target_link_libraries(rubble_${name} PUBLIC ${arg_USES})
endfunction()
