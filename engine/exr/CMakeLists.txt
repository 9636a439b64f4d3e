# Writes and merges multilayer OpenEXR files, through a module that is loaded on first use.
kiln_library(engine_exr . DEPENDS engine_base)

if(TARGET kiln_image)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(KILN_EXR_LIBRARIES REQUIRED QUIET IMPORTED_TARGET OpenImageIO)
  add_library(kiln_exr MODULE module/api.cpp module/merge.cpp module/output.cpp module/part.cpp
    module/samples.cpp)
  target_include_directories(kiln_exr PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(kiln_exr PRIVATE PkgConfig::KILN_EXR_LIBRARIES)
  target_link_options(kiln_exr PRIVATE LINKER:-z,defs)
  set_target_properties(kiln_exr PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kiln")
  install(TARGETS kiln_exr LIBRARY DESTINATION lib/kiln)
endif()
