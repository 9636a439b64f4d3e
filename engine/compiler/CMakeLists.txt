# Compiles the CUDA kernels with NVRTC, and finds those that are precompiled or cached.
include(KilnKernels)

find_package(nlohmann_json 3.9 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

kiln_library(engine_compiler . DEPENDS engine_base kernel_data)
target_link_libraries(engine_compiler PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(engine_compiler SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/kernel/*.h" "${PROJECT_SOURCE_DIR}/kernel/*.def"
  "${PROJECT_SOURCE_DIR}/kernel/*.cu")
kiln_embed(engine_compiler embedded_kernel_files ${kernel_files})
kiln_embed(engine_compiler embedded_launch_defaults engine/compiler/launch_defaults.json)

kiln_program(kiln_precompile tools tool/main.cpp)
target_link_libraries(kiln_precompile PRIVATE engine_diagnostics)
kiln_add_kernel_step(kiln_precompile)
