#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/data/lights.h"

namespace kiln::light {

// The tree over emitters[first...], whose trails it sets. `brightness` is each emitter's mean
// radiance, or an estimate of it, and a Mesh's intensity. Empty when there are none.
std::vector<kernel::LightNode> build_light_tree(std::span<kernel::Emitter> emitters,
                                                std::span<const float> brightness, uint32_t first);

}  // namespace kiln::light
