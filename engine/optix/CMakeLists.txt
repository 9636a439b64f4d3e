# The hardware tracer: builds OptiX's trees, and launches the programs of kernel/hardware. Also
# OptiX's denoiser. Only the module is built from NVIDIA's headers.
kiln_library(engine_optix . DEPENDS engine_accel engine_compiler kernel_hardware)

if(NOT KILN_OPTIX_HEADERS)
  return()
endif()
kiln_module(kiln_optix kiln_open_optix_2 module/build_inputs.cpp module/context.cpp
  module/denoiser_inputs.cpp)
target_link_libraries(kiln_optix PRIVATE kernel_data)
target_include_directories(kiln_optix SYSTEM PRIVATE "${KILN_OPTIX_HEADERS}")
target_link_options(kiln_optix PRIVATE ${KILN_SELF_CONTAINED})
