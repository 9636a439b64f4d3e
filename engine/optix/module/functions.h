#pragma once

// The functions of OptiX 8.0 that the module calls, with their places in the driver's table. Not
// every copy of the headers declares them.

#include <optix_types.h>

namespace kiln::optix {

constexpr int kAbiVersion = 87;
constexpr size_t kTableSize = 48;

#define KILN_OPTIX_FUNCTIONS(F)                                                                    \
  F(1, const char*, error_string, OptixResult)                                                     \
  F(2, OptixResult, create_context, void*, const OptixDeviceContextOptions*, OptixDeviceContext*)  \
  F(3, OptixResult, destroy_context, OptixDeviceContext)                                           \
  F(4, OptixResult, get_property, OptixDeviceContext, OptixDeviceProperty, void*, size_t)          \
  F(12, OptixResult, create_module, OptixDeviceContext, const OptixModuleCompileOptions*,          \
    const OptixPipelineCompileOptions*, const char*, size_t, char*, size_t*, OptixModule*)         \
  F(18, OptixResult, create_groups, OptixDeviceContext, const OptixProgramGroupDesc*, unsigned,    \
    const OptixProgramGroupOptions*, char*, size_t*, OptixProgramGroup*)                           \
  F(20, OptixResult, get_stack_sizes, OptixProgramGroup, OptixStackSizes*, OptixPipeline)          \
  F(21, OptixResult, create_pipeline, OptixDeviceContext, const OptixPipelineCompileOptions*,      \
    const OptixPipelineLinkOptions*, const OptixProgramGroup*, unsigned, char*, size_t*,           \
    OptixPipeline*)                                                                                \
  F(23, OptixResult, set_stack_sizes, OptixPipeline, unsigned, unsigned, unsigned, unsigned)       \
  F(24, OptixResult, measure_tree, OptixDeviceContext, const OptixAccelBuildOptions*,              \
    const OptixBuildInput*, unsigned, OptixAccelBufferSizes*)                                      \
  F(25, OptixResult, build_tree, OptixDeviceContext, void*, const OptixAccelBuildOptions*,         \
    const OptixBuildInput*, unsigned, CUdeviceptr, size_t, CUdeviceptr, size_t,                    \
    OptixTraversableHandle*, const OptixAccelEmitDesc*, unsigned)                                  \
  F(29, OptixResult, compact_tree, OptixDeviceContext, void*, OptixTraversableHandle, CUdeviceptr, \
    size_t, OptixTraversableHandle*)                                                               \
  F(31, OptixResult, handle_of_transform, OptixDeviceContext, CUdeviceptr, OptixTraversableType,   \
    OptixTraversableHandle*)                                                                       \
  F(32, OptixResult, measure_micromaps, OptixDeviceContext,                                        \
    const OptixOpacityMicromapArrayBuildInput*, OptixMicromapBufferSizes*)                         \
  F(33, OptixResult, build_micromaps, OptixDeviceContext, void*,                                   \
    const OptixOpacityMicromapArrayBuildInput*, const OptixMicromapBuffers*)                       \
  F(38, OptixResult, pack_header, OptixProgramGroup, void*)                                        \
  F(39, OptixResult, launch, OptixPipeline, void*, CUdeviceptr, size_t,                            \
    const OptixShaderBindingTable*, unsigned, unsigned, unsigned)                                  \
  F(40, OptixResult, create_denoiser, OptixDeviceContext, OptixDenoiserModelKind,                  \
    const OptixDenoiserOptions*, OptixDenoiser*)                                                   \
  F(41, OptixResult, destroy_denoiser, OptixDenoiser)                                              \
  F(42, OptixResult, measure_denoiser, OptixDenoiser, unsigned, unsigned, OptixDenoiserSizes*)     \
  F(43, OptixResult, set_up_denoiser, OptixDenoiser, void*, unsigned, unsigned, CUdeviceptr,       \
    size_t, CUdeviceptr, size_t)                                                                   \
  F(44, OptixResult, run_denoiser, OptixDenoiser, void*, const OptixDenoiserParams*, CUdeviceptr,  \
    size_t, const OptixDenoiserGuideLayer*, const OptixDenoiserLayer*, unsigned, unsigned,         \
    unsigned, CUdeviceptr, size_t)

struct Functions {
#define KILN_DECLARE(place, Returned, name, ...) Returned (*name)(__VA_ARGS__) = nullptr;
  KILN_OPTIX_FUNCTIONS(KILN_DECLARE)
#undef KILN_DECLARE
};

inline CUdeviceptr address_of(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

}  // namespace kiln::optix
