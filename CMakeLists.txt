cmake_minimum_required(VERSION 3.22)
project(Kiln VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/build_files/cmake")
include(CTest)
include(KilnTargets)

add_subdirectory(kernel)
add_subdirectory(engine)
add_subdirectory(plugin)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
