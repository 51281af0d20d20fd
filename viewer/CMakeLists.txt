# rubble::viewer holds the page as a string. Its packages are installed in the build folder.
find_program(RUBBLE_NPM npm)
find_program(RUBBLE_NODE node)

set(here ${CMAKE_CURRENT_BINARY_DIR})
set(installed ${here}/node_modules/.package-lock.json)
set(source absent.cpp)

if(RUBBLE_NPM AND RUBBLE_NODE)
  configure_file(package.json . COPYONLY)
  configure_file(package-lock.json . COPYONLY)
  if(${here}/package-lock.json IS_NEWER_THAN ${installed})
    file(REMOVE ${installed})
    execute_process(WORKING_DIRECTORY ${here} OUTPUT_QUIET COMMAND ${RUBBLE_NPM} ci
      --omit=dev --ignore-scripts --prefer-offline --fetch-retries=1 --no-audit --no-fund)
  endif()
  if(EXISTS ${installed})
    set(source ${here}/html.cpp)
    file(GLOB inputs CONFIGURE_DEPENDS src/*)
    add_custom_command(OUTPUT ${source} DEPENDS bundle.js ${inputs} ${installed}
      COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${here}/node_modules
              ${RUBBLE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js ${source}
      COMMENT "Bundling the viewer" VERBATIM)
  endif()
endif()

if(source STREQUAL absent.cpp)
  message(WARNING "npm is missing or failed, so this build will have no `rubble view`.")
endif()

add_library(rubble_viewer STATIC ${source})
add_library(rubble::viewer ALIAS rubble_viewer)
rubble_compile_options(rubble_viewer)
target_include_directories(rubble_viewer PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/internal>)
