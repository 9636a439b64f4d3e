#include "engine/optix/module/denoiser_inputs.h"

namespace kiln::optix {

DenoiserDescription::DenoiserDescription(const NetworkSetup& setup, const DenoiserImages& images) {
  const auto image = [&](const void* pixels, OptixPixelFormat format, size_t pixel_bytes) {
    if (pixels == nullptr) return OptixImage2D{};
    const auto stride = unsigned(pixel_bytes);
    return OptixImage2D{address_of(pixels),   setup.width, setup.height,
                        setup.width * stride, stride,      format};
  };
  const auto floats = [&](const float* pixels, uint32_t channels) {
    constexpr OptixPixelFormat kFormats[] = {OPTIX_PIXEL_FORMAT_FLOAT2, OPTIX_PIXEL_FORMAT_FLOAT3,
                                             OPTIX_PIXEL_FORMAT_FLOAT4};
    return image(pixels, kFormats[channels - 2], channels * sizeof(float));
  };
  const auto internal = [&](const void* pixels) {
    return image(pixels, OPTIX_PIXEL_FORMAT_INTERNAL_GUIDE_LAYER, setup.guide_bytes_per_pixel);
  };
  parameters.temporalModeUsePreviousLayers = images.follows ? 1 : 0;
  guides.albedo = floats(images.albedo, 3);
  guides.normal = floats(images.normal, 3);
  guides.flow = floats(images.flow, 2);
  guides.previousOutputInternalGuideLayer = internal(images.last_guide);
  guides.outputInternalGuideLayer = internal(images.guide);
  layer.input = floats(images.color, images.channels);
  layer.previousOutput = floats(images.last_output, images.channels);
  layer.output = floats(images.output, images.channels);
}

}  // namespace kiln::optix
