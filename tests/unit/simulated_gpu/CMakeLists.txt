# LD_LIBRARY_PATH=build/tests/simulated_gpu puts any Kiln program on this driver.
add_library(simulated_driver SHARED driver/driver.cpp driver/module_image.cpp)
target_link_libraries(simulated_driver PRIVATE cpu_kernels_baseline kernel_data)
target_link_options(simulated_driver PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(simulated_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/simulated_gpu")

# Linking it makes dlopen() find it, even on a machine with a real driver.
kiln_test(simulated_gpu_test . DEPENDS engine_session engine_diagnostics simulated_driver)
target_sources(simulated_gpu_test PRIVATE "${PROJECT_SOURCE_DIR}/plugin/cli/trial_scene.cpp")
target_compile_definitions(simulated_gpu_test PRIVATE
  "KILN_PRECOMPILE=\"$<TARGET_FILE:kiln_precompile>\"")
add_dependencies(simulated_gpu_test kiln_precompile)
