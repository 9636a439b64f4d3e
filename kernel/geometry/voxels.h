#pragma once

#include "kernel/data/geometry.h"
#include "kernel/data/voxels.h"

namespace kiln::kernel {

// Trilinear. A scalar fills all three.
KERNEL_OUTLINED float3 sample_voxels(const float* words, uint32_t components, float3 position) {
  const VoxelGrid grid = load(reinterpret_cast<const VoxelGrid*>(words));
  const float3 at = transform_point(grid.to_voxels, position);
  const float3 cell = floor(at / float(kBrickSize));
  const float3 room = float3{float(grid.cells.x), float(grid.cells.y), float(grid.cells.z)} - cell;
  if (!is_finite(at) || smallest(cell) < 0 || smallest(room) <= 0) return grid.background;
  const uint32_t place =
      uint32_t(cell.x) + grid.cells.x * (uint32_t(cell.y) + grid.cells.y * uint32_t(cell.z));
  const uint32_t brick = as_uint(load(words + sizeof(VoxelGrid) / 4 + place));
  if (brick == kNone) return grid.background;

  const float3 voxel = floor(at) - cell * float(kBrickSize);
  const float3 share = at - floor(at);
  const float* corner = words + grid.first_value + uint64_t(brick) * kBrickVoxels * components +
                        uint32_t(voxel.x + kBrickSide * (voxel.y + kBrickSide * voxel.z));
  const auto channel = [&](uint32_t index) {
    const auto row = [&](uint32_t y, uint32_t z) {
      const float* first = corner + index * kBrickVoxels + kBrickSide * (y + kBrickSide * z);
      return mix(load(first), load(first + 1), share.x);
    };
    return mix(mix(row(0, 0), row(1, 0), share.y), mix(row(0, 1), row(1, 1), share.y), share.z);
  };
  const float first = channel(0);
  return components == 1 ? splat(first) : float3{first, channel(1), channel(2)};
}

}  // namespace kiln::kernel
