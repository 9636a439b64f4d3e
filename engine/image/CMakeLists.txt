# Turns images into textures. OpenImageIO and OpenColorIO stay in a module, loaded on first use.
kiln_library(engine_image . DEPENDS engine_base kernel_data)

# Debian's CMake packages of both libraries need programs and packages that they do not install.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(KILN_IMAGE_LIBRARIES QUIET IMPORTED_TARGET OpenImageIO>=2.4 OpenColorIO>=2.1)
endif()
if(NOT KILN_IMAGE_LIBRARIES_FOUND)
  message(STATUS "No OpenImageIO and OpenColorIO: Kiln will take only images that its host decodes")
  return()
endif()

add_library(kiln_image MODULE module/api.cpp module/color.cpp module/read.cpp module/write.cpp)
target_include_directories(kiln_image PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(kiln_image PRIVATE PkgConfig::KILN_IMAGE_LIBRARIES)
target_link_options(kiln_image PRIVATE LINKER:-z,defs)
set_target_properties(kiln_image PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kiln")
install(TARGETS kiln_image LIBRARY DESTINATION lib/kiln)
