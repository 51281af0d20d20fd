# rubble::viewer holds the page as a string. Its packages are installed in the build folder.
find_program(RUBBLE_NPM npm)
find_program(RUBBLE_NODE node)

set(here ${CMAKE_CURRENT_BINARY_DIR})
set(installed ${here}/node_modules/.package-lock.json)
set(failed TRUE)

if(RUBBLE_NPM AND RUBBLE_NODE)
  configure_file(package.json . COPYONLY)
  configure_file(package-lock.json . COPYONLY)
  if(${here}/package-lock.json IS_NEWER_THAN ${installed})
    file(REMOVE_RECURSE ${here}/node_modules)
    execute_process(WORKING_DIRECTORY ${here} OUTPUT_QUIET TIMEOUT 180 COMMAND ${RUBBLE_NPM} ci
      --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --no-update-notifier
      --fetch-retries=1 --fetch-retry-mintimeout=1000 --fetch-timeout=30000)
  endif()
  # A Node.js that is too old can install the bundler, but not run it.
  if(EXISTS ${installed})
    execute_process(WORKING_DIRECTORY ${here} RESULT_VARIABLE failed ERROR_QUIET
      COMMAND ${RUBBLE_NODE} -e "require('node:fs'); require('esbuild').transformSync('')")
  endif()
endif()

if(failed)
  message(WARNING "Node.js or npm is missing or failed, so this build will have no `rubble view`.")
  set(source absent.cpp)
else()
  set(source ${here}/html.cpp)
  file(GLOB inputs CONFIGURE_DEPENDS src/*)
  add_custom_command(OUTPUT ${source} DEPENDS bundle.js ${inputs} ${installed}
    COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${here}/node_modules
            ${RUBBLE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js ${source}
    COMMENT "Bundling the viewer" VERBATIM)
endif()

add_library(rubble_viewer STATIC ${source})
add_library(rubble::viewer ALIAS rubble_viewer)
rubble_compile_options(rubble_viewer)
rubble_share_internally(rubble_viewer internal)
