# Defines the target kiln_openimageio, unless there is no OpenImageIO, and the modules that use it.

include_guard(GLOBAL)

set(KILN_OPENIMAGEIO "" CACHE PATH
  "The folder of `build_files/tasks.py fetch openimageio`, to bring along. Empty takes the system's")

function(kiln_bring_openimageio copy)
  file(GLOB libraries "${KILN_OPENIMAGEIO}/lib/libOpenImageIO*")
  if(NOT libraries OR NOT EXISTS "${KILN_OPENIMAGEIO}/licenses")
    message(FATAL_ERROR "KILN_OPENIMAGEIO is ${KILN_OPENIMAGEIO}, which is not a folder that "
      "`python3 build_files/tasks.py fetch openimageio` has made")
  endif()
  file(COPY ${libraries} "${KILN_OPENIMAGEIO}/licenses" DESTINATION "${copy}")
  file(COPY "${PROJECT_SOURCE_DIR}/build_files/licenses/CODECS.txt" DESTINATION "${copy}/licenses")
  install(DIRECTORY "${copy}" DESTINATION lib/kiln)
  add_library(kiln_openimageio INTERFACE IMPORTED GLOBAL)
  target_include_directories(kiln_openimageio INTERFACE "${KILN_OPENIMAGEIO}/include")
  target_link_libraries(kiln_openimageio INTERFACE ${libraries})
endfunction()

# Debian's CMake package needs programs and packages that it does not install.
function(kiln_find_system_openimageio)
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(KILN_SYSTEM_OPENIMAGEIO QUIET IMPORTED_TARGET GLOBAL OpenImageIO>=2.4)
  endif()
  if(PkgConfig_FOUND AND KILN_SYSTEM_OPENIMAGEIO_FOUND)
    add_library(kiln_openimageio INTERFACE IMPORTED GLOBAL)
    target_link_libraries(kiln_openimageio INTERFACE PkgConfig::KILN_SYSTEM_OPENIMAGEIO)
  else()
    message(STATUS "No OpenImageIO: Kiln will take only images that its host decodes")
  endif()
endfunction()

# Static libraries, which each module holds.
function(kiln_find_windows_openimageio)
  find_package(OpenImageIO CONFIG QUIET GLOBAL)
  if(OpenImageIO_FOUND)
    # Its package links to these without looking for them.
    find_package(tsl-robin-map CONFIG QUIET GLOBAL)
    find_package(OpenJPEG CONFIG QUIET GLOBAL)
    add_library(kiln_openimageio INTERFACE IMPORTED GLOBAL)
    target_link_libraries(kiln_openimageio INTERFACE OpenImageIO::OpenImageIO)
  else()
    message(STATUS "No OpenImageIO: Kiln will take only images that its host decodes")
  endif()
endfunction()

# As kiln_module().
function(kiln_openimageio_module name)
  kiln_module(${name} ${ARGN})
  target_link_options(${name} PRIVATE ${KILN_NO_UNDEFINED})
  target_link_libraries(${name} PRIVATE kiln_openimageio)
  if(KILN_OPENIMAGEIO)
    # The older kind of search path comes before LD_LIBRARY_PATH, where a studio has its own build.
    target_link_options(${name} PRIVATE LINKER:--disable-new-dtags)
    set_target_properties(${name} PROPERTIES
      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/openimageio")
  endif()
endfunction()

# An earlier choice must not stay in the zip.
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/lib/kiln/openimageio")
if(KILN_OPENIMAGEIO)
  kiln_bring_openimageio("${PROJECT_BINARY_DIR}/lib/kiln/openimageio")
elseif(WIN32)
  kiln_find_windows_openimageio()
else()
  kiln_find_system_openimageio()
endif()
