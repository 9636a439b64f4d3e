function(name_as_nvidia target on_linux on_windows)
  set(folder "${PROJECT_BINARY_DIR}/tests/simulated_gpu")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${on_${KILN_SYSTEM}} SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "${folder}" RUNTIME_OUTPUT_DIRECTORY "${folder}")
endfunction()

# LD_LIBRARY_PATH=build/tests/simulated_gpu puts any Kiln program on this driver.
add_library(simulated_driver SHARED driver/driver.cpp driver/module_image.cpp)
target_link_libraries(simulated_driver PRIVATE cpu_kernels_baseline kernel_data)
target_link_options(simulated_driver PRIVATE LINKER:--exclude-libs,ALL)
name_as_nvidia(simulated_driver cuda nvcuda)

# Linking it makes the engine find it, even on a machine with a real driver.
kiln_test(simulated_gpu_test . DEPENDS engine_session engine_diagnostics simulated_driver)
target_compile_definitions(simulated_gpu_test PRIVATE
  "KILN_PRECOMPILE=\"$<TARGET_FILE:kiln_precompile>\"")
add_dependencies(simulated_gpu_test kiln_precompile)

if(TARGET kiln_optix)
  file(GLOB sources CONFIGURE_DEPENDS optix/*.cpp)
  add_library(simulated_optix SHARED ${sources})
  target_link_libraries(simulated_optix PRIVATE simulated_driver kernel_stages)
  target_include_directories(simulated_optix SYSTEM PRIVATE "${KILN_OPTIX_HEADERS}")
  target_link_options(simulated_optix PRIVATE LINKER:--exclude-libs,ALL)
  name_as_nvidia(simulated_optix nvoptix nvoptix)
endif()
