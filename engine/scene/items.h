#pragma once

// What a scene is made of. The records, such as Mesh and Settings, and their enumerations are
// generated from kiln.h, which documents them. An array that is NULL there is empty here.

#include <array>
#include <cstdint>
#include <numbers>
#include <string>
#include <vector>

#include "engine/base/array.h"
#include "engine/base/image_source.h"

namespace kiln::scene {

using Id = uint64_t;  // Chosen by the host, unique within one kind of item.
constexpr Id kNoId = 0;

using Vec3 = std::array<float, 3>;
using Index3 = std::array<uint32_t, 3>;
using Matrix = std::array<float, 12>;  // The top three rows of an affine transform, row by row.
constexpr Matrix kIdentity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

}  // namespace kiln::scene

#include "engine/scene/items.generated.h"

namespace kiln::scene {

inline bool has_curves(const Mesh& mesh) { return mesh.shape >= Shape::Ribbons; }

// One past the curve's last vertex.
inline uint32_t curve_end(const Mesh& mesh, size_t curve) {
  const Array<uint32_t>& starts = mesh.curve_starts;
  return curve + 1 < starts.size() ? starts[curve + 1] : uint32_t(mesh.positions.size());
}

}  // namespace kiln::scene
