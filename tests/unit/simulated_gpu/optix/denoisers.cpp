#include "tests/unit/simulated_gpu/optix/denoisers.h"

#include <algorithm>

#include "tests/unit/simulated_gpu/driver/simulation.h"
#include "tests/unit/simulated_gpu/optix/trees.h"

struct OptixDenoiser_t {
  bool is_temporal;
  OptixDenoiserOptions options;
  unsigned width = 0, height = 0;
};

namespace kiln::simulated {
namespace {

constexpr size_t kBytesOfPixel = 8;  // Of the state, the scratch memory and the internal guide.

bool is_memory(const OptixDenoiser_t& denoiser, CUdeviceptr address, size_t bytes) {
  return bytes >= kBytesOfPixel * denoiser.width * denoiser.height &&
         is_allocated(pointer_to<void>(address), bytes);
}

bool is_image(const OptixDenoiser_t& denoiser, const OptixImage2D& image) {
  return image.width == denoiser.width && image.height == denoiser.height &&
         image.rowStrideInBytes == image.width * image.pixelStrideInBytes &&
         is_allocated(pointer_to<void>(image.data), size_t{image.rowStrideInBytes} * image.height);
}

bool has_history(const OptixDenoiser_t& denoiser, const OptixDenoiserGuideLayer& guides,
                 const OptixDenoiserLayer& layer) {
  const OptixImage2D& last = guides.previousOutputInternalGuideLayer;
  return is_image(denoiser, guides.flow) && guides.flow.format == OPTIX_PIXEL_FORMAT_FLOAT2 &&
         is_image(denoiser, layer.previousOutput) && is_image(denoiser, last) &&
         is_image(denoiser, guides.outputInternalGuideLayer) &&
         last.pixelStrideInBytes == kBytesOfPixel &&
         last.data != guides.outputInternalGuideLayer.data;
}

}  // namespace

OptixResult create_denoiser(OptixDeviceContext, OptixDenoiserModelKind kind,
                            const OptixDenoiserOptions* options, OptixDenoiser* made) {
  if (const int result = simulation().optix.denoiser_result) return OptixResult(result);
  *made = new OptixDenoiser_t{kind == OPTIX_DENOISER_MODEL_KIND_TEMPORAL_AOV, *options};
  ++simulation().optix.denoisers;
  return OPTIX_SUCCESS;
}

OptixResult destroy_denoiser(OptixDenoiser denoiser) {
  delete denoiser;
  return OPTIX_SUCCESS;
}

OptixResult measure_denoiser(OptixDenoiser, unsigned width, unsigned height,
                             OptixDenoiserSizes* sizes) {
  sizes->stateSizeInBytes = sizes->withoutOverlapScratchSizeInBytes =
      kBytesOfPixel * width * height;
  sizes->internalGuideLayerPixelSizeInBytes = kBytesOfPixel;
  return OPTIX_SUCCESS;
}

OptixResult set_up_denoiser(OptixDenoiser denoiser, void*, unsigned width, unsigned height,
                            CUdeviceptr state, size_t state_bytes, CUdeviceptr scratch,
                            size_t scratch_bytes) {
  denoiser->width = width;
  denoiser->height = height;
  const bool is_sound = has_context() && is_memory(*denoiser, state, state_bytes) &&
                        is_memory(*denoiser, scratch, scratch_bytes);
  return is_sound ? OPTIX_SUCCESS : OPTIX_ERROR_INVALID_VALUE;
}

OptixResult run_denoiser(OptixDenoiser denoiser, void*, const OptixDenoiserParams* parameters,
                         CUdeviceptr state, size_t state_bytes,
                         const OptixDenoiserGuideLayer* guides, const OptixDenoiserLayer* layer,
                         unsigned, unsigned, unsigned, CUdeviceptr scratch, size_t scratch_bytes) {
  const OptixDenoiser_t& it = *denoiser;
  if (!has_context() || !is_memory(it, state, state_bytes) ||
      !is_memory(it, scratch, scratch_bytes) || !is_image(it, layer->input) ||
      !is_image(it, layer->output) ||
      (it.options.guideAlbedo != 0 && !is_image(it, guides->albedo)) ||
      (it.options.guideNormal != 0 && !is_image(it, guides->normal)) ||
      (it.is_temporal && !has_history(it, *guides, *layer)))
    return OPTIX_ERROR_INVALID_VALUE;

  const size_t channels = layer->input.pixelStrideInBytes / sizeof(float);
  const bool follows = it.is_temporal && parameters->temporalModeUsePreviousLayers != 0;
  const auto count = ptrdiff_t{it.width} * it.height;
  for (ptrdiff_t pixel = 0; pixel < count; ++pixel) {
    float* output = pointer_to<float>(layer->output.data) + channels * pixel;
    std::copy_n(pointer_to<float>(layer->input.data) + channels * pixel, channels, output);
    std::for_each_n(output, 3, [](float& value) { value /= 2; });
    if (!follows) continue;
    const float* flow = pointer_to<float>(guides->flow.data) + 2 * pixel;
    const ptrdiff_t last = pixel - ptrdiff_t(flow[0]) - ptrdiff_t(flow[1]) * it.width;
    if (last >= 0 && last < count)
      std::copy_n(pointer_to<float>(layer->previousOutput.data) + channels * last, 3, output);
  }
  return OPTIX_SUCCESS;
}

}  // namespace kiln::simulated
