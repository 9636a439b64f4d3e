# These tests see Kiln as a host does: through the library and the kiln command.
kiln_test(abi_test . DEPENDS kiln engine_base)
set_target_properties(abi_test PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
set_tests_properties(abi_test PROPERTIES TIMEOUT 600)

add_dependencies(abi_test simulated_driver)

if(WIN32)
  # No variable makes a worker take the simulated driver, so a second install has it beside kiln.exe.
  set(copy "${PROJECT_BINARY_DIR}/tests/install_with_gpu")
  add_custom_target(install_with_gpu ALL
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${copy}/bin" "${copy}/tests"
    COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:kiln_cli> $<TARGET_FILE:simulated_driver>
      "${copy}/bin"
    COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:kiln> $<TARGET_FILE:abi_test> "${copy}/tests"
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_BINARY_DIR}/lib/kiln/kernels"
      "${copy}/lib/kiln/kernels")
  add_dependencies(install_with_gpu kiln_kernels abi_test)
  add_test(NAME simulated_abi_test COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR}
    "${copy}/tests/abi_test.exe" --gtest_filter=WorkerWithGpu.*)
  set_property(TEST abi_test APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-WorkerWithGpu.*)
  return()
endif()

add_test(NAME installed_package COMMAND "${CMAKE_COMMAND}"
  "-DBUILD=${PROJECT_BINARY_DIR}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
  "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/installed package" "-DC_COMPILER=${CMAKE_C_COMPILER}"
  "-DGENERATOR=${CMAKE_GENERATOR}" "-DNM=${CMAKE_NM}" "-DREADELF=${CMAKE_READELF}"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/installed_package.cmake")
