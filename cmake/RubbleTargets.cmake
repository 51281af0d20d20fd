# How every target in the project is compiled.

if(PROJECT_IS_TOP_LEVEL)
  find_program(CCACHE_PROGRAM ccache)
  if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
  endif()
endif()

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

function(rubble_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Files are compiled several at a time, as one, which halves the time that a build takes.
  set_target_properties(${target} PROPERTIES
    RUBBLE_OWN ON UNITY_BUILD ${RUBBLE_UNITY} UNITY_BUILD_BATCH_SIZE 16)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  # A fused multiply-add rounds differently, and would make results depend on the processor.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
    -fno-semantic-interposition -Wall -Wextra -Wno-missing-field-initializers
    $<$<BOOL:${RUBBLE_WERROR}>:-Werror>)
  # When g++ 12 packs scalars into vectors, it skips the rounding from double to float and back.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
  # Sanitized code is slow to optimise, which pays only where the tests spend their time.
  if(NOT target MATCHES "^rubble_(core|collection|fields|solver|fracture|delaunay)$")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Sanitize>:-O0>)
  endif()
  # On Windows, g++ does not align the stack for the AVX vectors that it keeps there.
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
endfunction()

# rubble_compile_alone(FILE...) is for files whose macros would change the meaning of the next.
function(rubble_compile_alone)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# rubble_share_internally(TARGET FOLDER) shows headers to the project's own targets, and no others.
function(rubble_share_internally target folder)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:$<$<BOOL:$<TARGET_PROPERTY:RUBBLE_OWN>>:${CMAKE_CURRENT_SOURCE_DIR}/${folder}>>)
endfunction()

# rubble_module(NAME [USES module...]) makes rubble::NAME from the current folder, in which
# include/ is the public API, internal/ is for the modules above it, and src/ is private.
function(rubble_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(rubble_${name} STATIC ${sources})
  add_library(rubble::${name} ALIAS rubble_${name})
  rubble_compile_options(rubble_${name})
  target_include_directories(rubble_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE src)
  rubble_share_internally(rubble_${name} internal)
  list(TRANSFORM arg_USES PREPEND rubble::)
  target_link_libraries(rubble_${name} PUBLIC ${arg_USES})
endfunction()
