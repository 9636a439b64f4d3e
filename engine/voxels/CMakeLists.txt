# Reads OpenVDB files and dense grids into bricks of voxels, bounds them with a mesh, and makes grids of majorants.
kiln_library(engine_voxels . DEPENDS engine_geometry)

# OpenVDB has neither a CMake package nor a pkg-config file.
find_path(KILN_OPENVDB_HEADERS openvdb/openvdb.h)
find_path(KILN_BOOST_HEADERS boost/numeric/conversion/conversion_traits.hpp)
find_library(KILN_OPENVDB openvdb)
find_library(KILN_TBB NAMES tbb tbb12)
if(NOT (KILN_OPENVDB_HEADERS AND KILN_BOOST_HEADERS AND KILN_OPENVDB AND KILN_TBB))
  message(STATUS "No OpenVDB with its Boost and TBB: Kiln will leave volume objects out")
  return()
endif()

kiln_module(kiln_voxels kiln_read_voxels_3 module/read.cpp)
target_include_directories(kiln_voxels SYSTEM PRIVATE "${KILN_OPENVDB_HEADERS}" "${KILN_BOOST_HEADERS}")
target_link_libraries(kiln_voxels PRIVATE "${KILN_OPENVDB}" "${KILN_TBB}")
if(KILN_OPENVDB MATCHES "\\.a$")
  find_library(KILN_BLOSC blosc REQUIRED)
  find_package(ZLIB REQUIRED)
  target_link_libraries(kiln_voxels PRIVATE "${KILN_BLOSC}" ZLIB::ZLIB)
  target_compile_definitions(kiln_voxels PRIVATE OPENVDB_STATICLIB _USE_MATH_DEFINES)
endif()
