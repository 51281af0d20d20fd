# What cmake --install and cpack put out. The components are `game` and `authoring`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rubble)

# rubble_install(COMPONENT MODULE [library of its own...])
function(rubble_install component module)
  foreach(name ${module} ${ARGN})
    set_target_properties(rubble_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS rubble_${name} EXPORT ${module}
      ARCHIVE COMPONENT ${component} LIBRARY COMPONENT ${component} RUNTIME COMPONENT ${component}
      INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endforeach()
  install(EXPORT ${module} NAMESPACE rubble:: FILE rubble-${module}.cmake
    DESTINATION ${package_dir} COMPONENT ${component})
  if(EXISTS ${PROJECT_SOURCE_DIR}/${module}/include)
    install(DIRECTORY ${module}/include/ TYPE INCLUDE COMPONENT ${component})
  endif()
endfunction()

# rubble_pkg_config(COMPONENT NAME DESCRIPTION REQUIRES LIBS)
function(rubble_pkg_config component name description requires libs)
  file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  string(REGEX REPLACE "/$" "" to_prefix ${to_prefix})
  configure_file(cmake/rubble.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT ${component})
endfunction()

foreach(module core collection fields solver runtime c)
  rubble_install(game ${module})
endforeach()
set(game_requires "libhwy libzstd")
set(debian_needs "libhwy-dev, libzstd-dev")
get_target_property(core_libraries rubble_core LINK_LIBRARIES)
set(has_tbb OFF)
if(TBB::tbb IN_LIST core_libraries)
  set(has_tbb ON)
  string(APPEND game_requires " tbb")
  string(APPEND debian_needs ", libtbb-dev")
endif()
rubble_pkg_config(game rubble "Destruction for games: the C API" "" -lrubble)
rubble_pkg_config(game rubble-runtime "Destruction for games: the C++20 API" "${game_requires}"
  "-lrubble_runtime -lrubble_solver -lrubble_fields -lrubble_collection -lrubble_core -pthread")

configure_package_config_file(cmake/rubbleConfig.cmake.in rubbleConfig.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(rubbleConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/rubbleConfig.cmake ${PROJECT_BINARY_DIR}/rubbleConfigVersion.cmake
  DESTINATION ${package_dir} COMPONENT game)
install(FILES LICENSE README.md TYPE DOC COMPONENT game)
install(DIRECTORY docs examples TYPE DOC COMPONENT game)

set(CPACK_PACKAGE_NAME rubble-runtime)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS rubble)
if(RUBBLE_AUTHORING)
  rubble_install(authoring importers)
  rubble_install(authoring fracture delaunay)
  rubble_install(authoring exporters viewer)
  rubble_install(authoring bake)
  rubble_install(authoring cli)
  install(FILES ${PROJECT_BINARY_DIR}/rubble-blender.zip DESTINATION ${CMAKE_INSTALL_DATADIR}/rubble
    COMPONENT authoring)
  rubble_pkg_config(authoring rubble-bake "Destruction for pipelines: import, fracture, bake and export"
    "rubble-runtime assimp draco gmp minizip mpfr pugixml stb zlib"
    "-lrubble_bake -lrubble_importers -lrubble_fracture -lrubble_delaunay -lrubble_exporters \
-lrubble_viewer -lmeshoptimizer -ltinygltf")
  set(CPACK_PACKAGE_NAME rubble)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS rubble-runtime)
  string(APPEND debian_needs ", libassimp-dev, libcgal-dev, libdraco-dev, libmeshoptimizer-dev, "
    "libminizip-dev, libpugixml-dev, libstb-dev, libtinygltf-dev, pkg-config, zlib1g-dev")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The rubble project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Fractures meshes, and simulates how they break")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS ${debian_needs})
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
