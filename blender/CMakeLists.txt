# The add-on, as the zip that Blender installs.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} rubble_blender/*.py)
set(zip ${PROJECT_BINARY_DIR}/rubble-blender.zip)
add_custom_command(OUTPUT ${zip} DEPENDS ${files} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${zip} --format=zip ${files} COMMENT "Zipping the add-on")
add_custom_target(rubble_blender ALL DEPENDS ${zip})
