# These tests see Kiln as a host does: through libkiln.so and the kiln command.
kiln_test(abi_test . DEPENDS kiln engine_base)
set_target_properties(abi_test PROPERTIES BUILD_RPATH_USE_ORIGIN ON)

add_test(NAME installed_package COMMAND "${CMAKE_COMMAND}"
  "-DBUILD=${PROJECT_BINARY_DIR}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
  "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/installed package" "-DC_COMPILER=${CMAKE_C_COMPILER}"
  "-DGENERATOR=${CMAKE_GENERATOR}" "-DNM=${CMAKE_NM}" "-DREADELF=${CMAKE_READELF}"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/installed_package.cmake")
