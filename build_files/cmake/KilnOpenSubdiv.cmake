# Makes the target `opensubdiv`, from its source or from the system's library, if there is either.

set(KILN_OPENSUBDIV "" CACHE PATH "The source of OpenSubdiv 3.5 or later; empty takes the system's")

if(KILN_OPENSUBDIV)
  if(NOT EXISTS "${KILN_OPENSUBDIV}/opensubdiv/far/patchTable.cpp")
    message(FATAL_ERROR "KILN_OPENSUBDIV: ${KILN_OPENSUBDIV} is not the source of OpenSubdiv")
  endif()
  # Its own build would bring evaluators for GPUs, and tools that cannot run in a cross build.
  set(parts sdc vtr far)
  list(TRANSFORM parts REPLACE ".+" "${KILN_OPENSUBDIV}/opensubdiv/\\0/*.cpp")
  file(GLOB sources ${parts})
  add_library(opensubdiv STATIC ${sources})
  kiln_gcc_options(options -w -ffunction-sections)
  target_compile_options(opensubdiv PRIVATE ${options})
  target_compile_definitions(opensubdiv PRIVATE _USE_MATH_DEFINES)
  target_include_directories(opensubdiv SYSTEM INTERFACE "${KILN_OPENSUBDIV}")
  return()
endif()

find_path(KILN_OPENSUBDIV_HEADERS opensubdiv/far/patchTable.h)
find_library(KILN_OPENSUBDIV_LIBRARY osdCPU)
if(KILN_OPENSUBDIV_HEADERS AND KILN_OPENSUBDIV_LIBRARY)
  add_library(opensubdiv INTERFACE)
  target_include_directories(opensubdiv SYSTEM INTERFACE "${KILN_OPENSUBDIV_HEADERS}")
  target_link_libraries(opensubdiv INTERFACE "${KILN_OPENSUBDIV_LIBRARY}")
else()
  message(STATUS "No OpenSubdiv: Kiln will only approximate adaptive Catmull-Clark subdivision")
endif()
