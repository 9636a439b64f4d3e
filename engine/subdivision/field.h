#pragma once

// Values all over a cage's surface, from those on its vertices or corners.

#include <functional>
#include <span>

#include "engine/subdivision/cage.h"

namespace kiln::subdivision {

// Up to four numbers for each element of a mesh.
struct Values {
  std::span<const float> numbers;
  size_t width;

  static Values of(std::span<const scene::Vec3> vectors) {
    return {{reinterpret_cast<const float*>(vectors.data()), 3 * vectors.size()}, 3};
  }
  kernel::float4 operator[](size_t element) const {
    std::array<float, 4> own = {};
    std::ranges::copy(numbers.subspan(element * width, width), own.begin());
    return std::bit_cast<kernel::float4>(own);
  }
};

struct Sample {
  kernel::float4 value;
  kernel::float3 normal = {};  // Only from a limit surface that was asked for it.
};

// It may be called on several threads, and refers to the cage and the values that it was made of.
using Field = std::function<Sample(const Site&)>;

// Bilinear in each patch. The domain is that of vertices or of corners.
Field linear_field(const Cage& cage, Values values, scene::Domain domain);

}  // namespace kiln::subdivision
