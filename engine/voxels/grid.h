#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "engine/geometry/geometry.h"

namespace kiln::voxels {

using Cell = std::array<int32_t, 3>;  // A cube of kernel::kBrickSize voxels.

// A grid as a file has it.
struct Grid {
  std::string name;
  uint32_t components = 1;
  scene::Matrix to_object = scene::kIdentity;
  scene::Vec3 background = {};         // The value where it has no cube; a scalar fills all three.
  std::map<Cell, Array<float>> cubes;  // Z runs fastest. Those of one value share it.
};

}  // namespace kiln::voxels
