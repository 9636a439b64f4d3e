#pragma once

#include <bit>

#include "engine/scene/items.h"
#include "kernel/base/transform.h"

namespace kiln {

inline kernel::float3 to_kernel(const scene::Vec3& vector) {
  return std::bit_cast<kernel::float3>(vector);
}
inline kernel::Transform to_kernel(const scene::Matrix& matrix) {
  return std::bit_cast<kernel::Transform>(matrix);
}

}  // namespace kiln
