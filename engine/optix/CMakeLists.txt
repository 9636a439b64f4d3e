# The hardware tracer: builds OptiX's trees, and launches the programs of kernel/hardware. Only the
# module is built from NVIDIA's headers.
kiln_library(engine_optix . DEPENDS engine_accel engine_compiler kernel_hardware)

if(NOT KILN_OPTIX_HEADERS)
  return()
endif()
kiln_module(kiln_optix kiln_open_optix_1 module/build_inputs.cpp module/context.cpp)
target_link_libraries(kiln_optix PRIVATE kernel_data)
target_include_directories(kiln_optix SYSTEM PRIVATE "${KILN_OPTIX_HEADERS}")
target_link_options(kiln_optix PRIVATE ${KILN_SELF_CONTAINED})
