# What hosts use: the C library (include/, src/), the kiln command (cli/) and an example in C.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

set(version_source "${CMAKE_CURRENT_BINARY_DIR}/version.cpp")
add_custom_target(kiln_revision
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
    "-DOUTPUT=${version_source}" -P "${CMAKE_CURRENT_SOURCE_DIR}/cmake/WriteVersion.cmake"
  BYPRODUCTS "${version_source}" COMMENT "Checking the revision" VERBATIM)
add_library(plugin_version STATIC "${version_source}")
target_include_directories(plugin_version PUBLIC "${PROJECT_SOURCE_DIR}")

kiln_library(plugin_core src DEPENDS engine_session engine_filters plugin_version)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
kiln_program(kiln_cli bin ${cli_sources})
set_target_properties(kiln_cli PROPERTIES OUTPUT_NAME kiln EXPORT_NAME command)
target_link_libraries(kiln_cli PRIVATE
  plugin_core engine_diagnostics engine_exr CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_options(kiln_cli PRIVATE ${KILN_SELF_CONTAINED})
set_source_files_properties(cli/bench.cpp PROPERTIES COMPILE_DEFINITIONS
  "KILN_HOST_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")
# These need no optimiser, and compile three times as fast without it.
set_source_files_properties(cli/command.cpp cli/bench_file.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The library has no version in its name: its interface only grows, and packaging drops links.
file(GLOB api_sources CONFIGURE_DEPENDS src/api/*.cpp)
add_library(kiln SHARED ${api_sources})
add_library(Kiln::kiln ALIAS kiln)
add_dependencies(kiln kiln_cli)
target_include_directories(kiln PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_link_libraries(kiln PRIVATE plugin_core nlohmann_json::nlohmann_json)
target_link_options(kiln PRIVATE ${KILN_SELF_CONTAINED} ${KILN_LIBRARY_OPTIONS})
set_target_properties(kiln PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
file(READ include/kiln/kiln.h header)
string(REGEX MATCHALL "\nKILN_API [^(;]+" functions "${header}")
list(TRANSFORM functions REPLACE ".*[ *\n]" "")
kiln_exports(kiln ${functions})

# The folders are fixed, because each part finds the others from its own path.
include(CMakePackageConfigHelpers)
install(TARGETS kiln_cli EXPORT Kiln DESTINATION bin)
install(TARGETS kiln EXPORT Kiln DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
install(EXPORT Kiln FILE KilnConfig.cmake NAMESPACE Kiln:: DESTINATION lib/cmake/Kiln)
write_basic_package_version_file(KilnConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/KilnConfigVersion.cmake" DESTINATION lib/cmake/Kiln)

add_executable(kiln_example example/example.c)
target_link_libraries(kiln_example PRIVATE kiln ${KILN_MATH_LIBRARY})
set_target_properties(kiln_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
