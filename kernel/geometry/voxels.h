#pragma once

#include "kernel/base/packing.h"
#include "kernel/data/geometry.h"
#include "kernel/data/voxels.h"

namespace kiln::kernel {

// At a place in the grid's own coordinates. A scalar fills the first three.
KERNEL_FN float4 trilinear_voxels(const float* words, const VoxelGrid& grid, uint32_t components,
                                  float3 at) {
  const float3 cell = floor(at / float(kBrickSize));
  const float3 room = float3{float(grid.cells.x), float(grid.cells.y), float(grid.cells.z)} - cell;
  const float4 outside = with_w(grid.background, components == 4 ? 0 : 1);
  if (!is_finite(at) || smallest(cell) < 0 || smallest(room) <= 0) return outside;
  const uint32_t place =
      uint32_t(cell.x) + grid.cells.x * (uint32_t(cell.y) + grid.cells.y * uint32_t(cell.z));
  const uint32_t brick = as_uint(load(words + sizeof(VoxelGrid) / 4 + place));
  if (brick == kNone) return outside;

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
  if (components == 1) return {first, first, first, 1};
  return {first, channel(1), channel(2), components == 4 ? channel(3) : 1};
}

// A cubic B-spline from eight trilinear samples: Sigg and Hadwiger, "Fast Third-Order Texture
// Filtering", 2005.
KERNEL_OUTLINED float4 tricubic_voxels(const float* words, uint32_t components, float3 position) {
  const VoxelGrid grid = load(reinterpret_cast<const VoxelGrid*>(words));
  const float3 at = transform_point(grid.to_voxels, position);
  const float3 one = splat(1), ahead = at - floor(at), behind = one - ahead;
  const float3 first = behind * behind * behind / 6, last = ahead * ahead * ahead / 6;
  const float3 low_share = first + splat(2 / 3.0f) - ahead * ahead + last * 3;
  const float3 low = floor(at) - first / low_share;
  const float3 high = floor(at) + one + last / (one - low_share);
  float4 total = {};
  KERNEL_NO_UNROLL
  for (uint32_t corner = 0; corner < 8; ++corner) {
    const float3 side = {float(corner & 1), float(corner >> 1 & 1), float(corner >> 2)};
    const float3 share = abs(side - low_share);
    total = total + trilinear_voxels(words, grid, components, low + (high - low) * side) *
                        (share.x * share.y * share.z);
  }
  return total;
}

// One voxel near the position, with the probability that interpolation gives it as its weight. A
// box convolved with itself is a tent, and a tent with itself a cubic B-spline.
KERNEL_OUTLINED float4 random_voxel(const float* words, uint32_t components, float3 position,
                                    bool is_cubic) {
  const VoxelGrid grid = load(reinterpret_cast<const VoxelGrid*>(words));
  float3 at = transform_point(grid.to_voxels, position);
  uint32_t noise = mix_bits(as_uint(at.x) ^ mix_bits(as_uint(at.y) ^ mix_bits(as_uint(at.z))));
  KERNEL_NO_UNROLL
  for (uint32_t box = 0; box < (is_cubic ? 3U : 1U); ++box) {
    noise = mix_bits(noise + 1);
    at += float3{float(noise & 1023), float(noise >> 10 & 1023), float(noise >> 20 & 1023)} / 1023 -
          splat(0.5f);
  }
  return trilinear_voxels(words, grid, components, floor(at + splat(0.5f)));
}

KERNEL_OUTLINED float4 sample_voxels(const float* words, uint32_t components, float3 position) {
  const VoxelGrid grid = load(reinterpret_cast<const VoxelGrid*>(words));
  return trilinear_voxels(words, grid, components, transform_point(grid.to_voxels, position));
}

}  // namespace kiln::kernel
