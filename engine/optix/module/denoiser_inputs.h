#pragma once

// A denoiser's images, as OptiX takes them.

#include "engine/optix/module/api.h"
#include "engine/optix/module/functions.h"

namespace kiln::optix {

struct DenoiserDescription {
  DenoiserDescription(const NetworkSetup& setup, const DenoiserImages& images);

  OptixDenoiserParams parameters = {};
  OptixDenoiserGuideLayer guides = {};
  OptixDenoiserLayer layer = {};
};

}  // namespace kiln::optix
