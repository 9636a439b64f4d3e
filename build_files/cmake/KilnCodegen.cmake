# Derives headers and Python modules from kiln.h, into KILN_GENERATED. It runs while configuring,
# because the linters need them before anything is built.

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH build_files)
cmake_path(SET public_header NORMALIZE "${build_files}/../plugin/include/kiln/kiln.h")
set(KILN_GENERATED "${PROJECT_BINARY_DIR}/generated")

file(GLOB generator CONFIGURE_DEPENDS "${build_files}/codegen/*.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${public_header}" ${generator})
set(python python3)
if(CMAKE_HOST_WIN32)
  set(python python)
endif()
execute_process(COMMAND ${python} -B -m codegen "${public_header}" "${KILN_GENERATED}"
  WORKING_DIRECTORY "${build_files}" COMMAND_ERROR_IS_FATAL ANY)
include_directories("${KILN_GENERATED}/include")
