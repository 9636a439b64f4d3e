# These tests see Kiln as a host does: through libkiln.so and the kiln command.
kiln_test(abi_test . DEPENDS kiln engine_base)
set_target_properties(abi_test PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
set_tests_properties(abi_test PROPERTIES TIMEOUT 600)

add_library(failing_gpu MODULE failing_gpu/failing_gpu.cpp)
target_include_directories(failing_gpu PRIVATE "${PROJECT_SOURCE_DIR}")
set_target_properties(failing_gpu PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/simulated_gpu")
add_dependencies(abi_test failing_gpu simulated_driver)

add_test(NAME installed_package COMMAND "${CMAKE_COMMAND}"
  "-DBUILD=${PROJECT_BINARY_DIR}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
  "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/installed package" "-DC_COMPILER=${CMAKE_C_COMPILER}"
  "-DGENERATOR=${CMAKE_GENERATOR}" "-DNM=${CMAKE_NM}" "-DREADELF=${CMAKE_READELF}"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/installed_package.cmake")
