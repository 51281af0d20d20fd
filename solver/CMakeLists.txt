rubble_module(solver USES collection fields)

find_package(hwy CONFIG REQUIRED)
target_link_libraries(rubble_solver PRIVATE hwy::hwy)
# Highway includes each of these again for every instruction set.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS src/*kernel.cpp src/*kernels.cpp)
rubble_compile_alone(${kernels})
# With Highway's forced inlining and the sanitizers' checks, clang takes over 20 minutes on this.
set_source_files_properties(src/dynamics/contact_kernels.cpp PROPERTIES
  COMPILE_DEFINITIONS "$<$<CONFIG:Sanitize>:always_inline=;flatten=>")

# A snapshot's caches are copies of the solver's own structs, so they carry a digest of the files
# that define those, and of the platform that lays them out.
file(GLOB_RECURSE layouts CONFIGURE_DEPENDS include/*.hpp src/*.hpp src/snapshot/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${layouts})
set(digest "${PROJECT_VERSION} ${CMAKE_SYSTEM_NAME} ${CMAKE_SIZEOF_VOID_P}")
foreach(layout IN LISTS layouts)
  file(SHA256 ${layout} content)
  string(SHA256 digest ${digest}${content})
endforeach()
set_source_files_properties(src/snapshot/file.cpp PROPERTIES
  COMPILE_DEFINITIONS RUBBLE_SOLVER_DIGEST="${digest}")

# Only on x86 is there a choice of instruction sets. The kernels need vectors of a fixed size, which
# Arm's NEON has and its SVE has not.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  target_compile_definitions(rubble_solver PRIVATE HWY_COMPILE_ONLY_STATIC)
  # Highway turns this on for its own functions, which g++ then cannot inline into implicit ones.
  set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-march=armv8-a+crypto>)
endif()
