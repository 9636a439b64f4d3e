find_package(CLI11 REQUIRED)

set(version_source "${CMAKE_CURRENT_BINARY_DIR}/version.cpp")
add_custom_target(kiln_revision
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
    "-DOUTPUT=${version_source}" -P "${CMAKE_CURRENT_SOURCE_DIR}/cmake/WriteVersion.cmake"
  BYPRODUCTS "${version_source}" COMMENT "Checking the revision" VERBATIM)
add_library(plugin_version STATIC "${version_source}")
target_include_directories(plugin_version PUBLIC "${PROJECT_SOURCE_DIR}")

# Both files go into the Blender extension, and may count on nothing but the C library.
set(self_contained -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--gc-sections)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(kiln_cli ${cli_sources})
set_target_properties(kiln_cli PROPERTIES OUTPUT_NAME kiln EXPORT_NAME command)
target_link_libraries(kiln_cli PRIVATE engine_session plugin_version CLI11::CLI11)
target_link_options(kiln_cli PRIVATE ${self_contained})
# Parsing arguments needs no optimiser, and CLI11 compiles three times as fast without it.
set_source_files_properties(cli/command.cpp PROPERTIES COMPILE_OPTIONS -O0)
