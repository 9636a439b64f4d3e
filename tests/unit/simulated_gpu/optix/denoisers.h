#pragma once

// The simulated OptiX's denoisers. One that has no last picture halves the colours, and one that
// has gives that picture, moved along the flow. Both refuse images that OptiX's header forbids.

#include <optix_types.h>

namespace kiln::simulated {

OptixResult create_denoiser(OptixDeviceContext context, OptixDenoiserModelKind kind,
                            const OptixDenoiserOptions* options, OptixDenoiser* made);
OptixResult destroy_denoiser(OptixDenoiser denoiser);
OptixResult measure_denoiser(OptixDenoiser denoiser, unsigned width, unsigned height,
                             OptixDenoiserSizes* sizes);
OptixResult set_up_denoiser(OptixDenoiser denoiser, void* stream, unsigned width, unsigned height,
                            CUdeviceptr state, size_t state_bytes, CUdeviceptr scratch,
                            size_t scratch_bytes);
OptixResult run_denoiser(OptixDenoiser denoiser, void* stream,
                         const OptixDenoiserParams* parameters, CUdeviceptr state,
                         size_t state_bytes, const OptixDenoiserGuideLayer* guides,
                         const OptixDenoiserLayer* layer, unsigned layers, unsigned x, unsigned y,
                         CUdeviceptr scratch, size_t scratch_bytes);

}  // namespace kiln::simulated
