# Reads OpenVDB files into bricks of voxels, bounds them with a mesh, and makes grids of majorants.
kiln_library(engine_voxels . DEPENDS engine_geometry)

# OpenVDB has neither a CMake package nor a pkg-config file.
find_path(KILN_OPENVDB_HEADERS openvdb/openvdb.h)
find_path(KILN_BOOST_HEADERS boost/numeric/conversion/conversion_traits.hpp)
find_library(KILN_OPENVDB openvdb)
find_library(KILN_TBB tbb)
if(NOT (KILN_OPENVDB_HEADERS AND KILN_BOOST_HEADERS AND KILN_OPENVDB AND KILN_TBB))
  message(STATUS "No OpenVDB with its Boost and TBB: Kiln will leave volume objects out")
  return()
endif()

add_library(kiln_voxels MODULE module/read.cpp)
target_include_directories(kiln_voxels PRIVATE "${PROJECT_SOURCE_DIR}")
target_include_directories(kiln_voxels SYSTEM PRIVATE "${KILN_OPENVDB_HEADERS}" "${KILN_BOOST_HEADERS}")
target_link_libraries(kiln_voxels PRIVATE "${KILN_OPENVDB}" "${KILN_TBB}")
# OpenVDB must not bind to this module's copies of its templates, which have statics of their own.
target_link_options(kiln_voxels PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/module/exports.map")
set_target_properties(kiln_voxels PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kiln")
install(TARGETS kiln_voxels LIBRARY DESTINATION lib/kiln)
