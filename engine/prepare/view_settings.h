#pragma once

// The camera and the render settings, in the kernels' terms.

#include <vector>

#include "engine/scene/items.h"
#include "kernel/data/settings.h"

namespace kiln {

// For a frame whose pixels are `divider` times as wide. Its filter is left unset.
kernel::Camera kernel_camera(const scene::Camera& camera, const scene::Settings& settings,
                             uint32_t divider);
kernel::Integrator kernel_integrator(const scene::Settings& settings);
std::vector<float> filter_offsets(scene::PixelFilter filter, float width);
kernel::QuarterReach quarter_reach(const scene::Settings& settings);
// From the pixel's centre, for each sample.
std::vector<kernel::float2> jitter_offsets(scene::Jitter jitter, const std::array<float, 2>& fixed);

}  // namespace kiln
