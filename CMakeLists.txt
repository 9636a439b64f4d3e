cmake_minimum_required(VERSION 3.22)
project(Kiln VERSION 0.2.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/build_files/cmake")
include(CTest)
include(KilnTargets)
include(KilnCodegen)
include(KilnOpenSubdiv)
include(KilnOptix)

add_subdirectory(kernel)
add_subdirectory(engine)
add_subdirectory(plugin)
add_subdirectory(bindings)

# These two look at the targets above.
include(KilnExtension)
include(KilnLayers)

if(BUILD_TESTING)
  find_package(GTest QUIET)
  if(TARGET GTest::gmock)
    add_subdirectory(tests)
  else()
    message(STATUS "No GoogleTest and GoogleMock: the tests are not built")
  endif()
endif()
