#pragma once

// Converts between the scene's vectors, matrices and masks, and the kernels'.

#include <bit>

#include "engine/scene/items.h"
#include "kernel/base/transform.h"
#include "kernel/data/path.h"

namespace kiln {

// The scene may not include the kernels, but its visibility masks reach them as they are.
static_assert(uint32_t{scene::kCamera} == kernel::kCameraRay);
static_assert(uint32_t{scene::kDiffuse} == kernel::kDiffuseRay);
static_assert(uint32_t{scene::kGlossy} == kernel::kGlossyRay);
static_assert(uint32_t{scene::kTransmission} == kernel::kTransmissionRay);
static_assert(uint32_t{scene::kShadow} == kernel::kShadowRay);
static_assert(uint32_t{scene::kAllRays} == kernel::kAllRays);
static_assert(uint32_t{scene::kNoRaycast} == kernel::kRaycastRay);

// The kinds of ray that hit it.
inline uint32_t traced_visibility(const scene::Object& object) {
  return object.visibility ^ scene::kNoRaycast;
}

inline kernel::float3 to_kernel(const scene::Vec3& vector) {
  return std::bit_cast<kernel::float3>(vector);
}
inline scene::Vec3 from_kernel(kernel::float3 vector) { return std::bit_cast<scene::Vec3>(vector); }
inline kernel::Transform to_kernel(const scene::Matrix& matrix) {
  return std::bit_cast<kernel::Transform>(matrix);
}

}  // namespace kiln
