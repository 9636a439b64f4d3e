# The CPU and CUDA devices, and the choice among them.
kiln_library(engine_backend . DEPENDS engine_device engine_accel engine_optix engine_gpus)
target_sources(engine_backend PRIVATE cpu/cpu_device.cpp cuda/context.cpp cuda/cuda_device.cpp
  cuda/driver.cpp cuda/generated_kernels.cpp cuda/linker.cpp)

function(kiln_cpu_kernels name)
  add_library(cpu_kernels_${name} STATIC cpu/stage_runners.cpp)
  target_link_libraries(cpu_kernels_${name} PRIVATE kernel_stages)
  target_compile_definitions(cpu_kernels_${name} PRIVATE
    KILN_RUNNER=run_stage_${name} kernel=kernel_${name})
  kiln_gcc_options(options -fno-trapping-math ${ARGN})
  target_compile_options(cpu_kernels_${name} PRIVATE ${options})
  # The kernels are many small functions in one large unit, where GCC stops inlining too soon.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(cpu_kernels_${name} PRIVATE
      --param=max-inline-insns-single=300 --param=early-inlining-insns=30
      --param=inline-unit-growth=150 --param=large-function-growth=300)
  endif()
  target_link_libraries(engine_backend PRIVATE cpu_kernels_${name})
endfunction()

kiln_cpu_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  kiln_cpu_kernels(avx2 -march=x86-64-v3)
endif()
