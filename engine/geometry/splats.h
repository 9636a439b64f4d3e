#pragma once

// Gaussian splats, from the attributes that Blender gives them.

#include "engine/base/bulk.h"
#include "engine/geometry/geometry.h"
#include "kernel/data/splat.h"

namespace kiln::geometry {

constexpr std::string_view kSplatRadiance = "radiance";

class Splats {
 public:
  struct Splat {
    kernel::SplatShape shape;
    float radius;  // 0 if it cannot be seen.
  };

  explicit Splats(const Points& points);

  Splat operator[](size_t index) const;
  Bulk<kernel::SplatColor> colors() const;

 private:
  // Null where the points lack it.
  const float* values_of(const std::string& name, uint32_t components) const;

  const Points& points_;
  const float *scales_, *rotations_, *bases_;
};

}  // namespace kiln::geometry
