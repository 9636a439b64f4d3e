#include "engine/voxels/dense.h"

#include <algorithm>

#include "engine/base/tasks.h"
#include "kernel/data/voxels.h"

namespace kiln::voxels {
namespace {

using kernel::kBrickSize;

// Empty if no voxel is kept.
std::vector<float> cube_at(const scene::Grid& dense, const Cell& cell, float clipping) {
  constexpr uint32_t kVoxels = kBrickSize * kBrickSize * kBrickSize;
  const size_t components = dense.components;
  std::vector<float> cube;
  for (uint32_t voxel = 0; voxel < kVoxels; ++voxel) {
    const size_t x = size_t(cell[0]) * kBrickSize + voxel / kBrickSize / kBrickSize;
    const size_t y = size_t(cell[1]) * kBrickSize + voxel / kBrickSize % kBrickSize;
    const size_t z = size_t(cell[2]) * kBrickSize + voxel % kBrickSize;
    if (x >= dense.width || y >= dense.height || z >= dense.depth) continue;
    const std::span<const float> value = dense.values.span().subspan(
        (x + dense.width * (y + dense.height * z)) * components, components);
    if (std::ranges::all_of(value, [&](float each) { return std::abs(each) <= clipping; }))
      continue;
    cube.resize(kVoxels * components);
    std::ranges::copy(value, &cube[voxel * components]);
  }
  return cube;
}

}  // namespace

Grid sparse_grid(const scene::Grid& dense, float clipping) {
  std::vector<Cell> cells;
  for (int32_t x = 0; x * kBrickSize < dense.width; ++x) {
    for (int32_t y = 0; y * kBrickSize < dense.height; ++y) {
      for (int32_t z = 0; z * kBrickSize < dense.depth; ++z) cells.push_back({x, y, z});
    }
  }
  std::vector<std::vector<float>> cubes(cells.size());
  parallel_for_each(cells.size(), 64,
                    [&](size_t i) { cubes[i] = cube_at(dense, cells[i], clipping); });
  Grid grid = {.name = dense.name,
               .components = dense.components,
               .to_object = dense.to_object,
               .cubes = {}};
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!cubes[i].empty()) grid.cubes.emplace_hint(grid.cubes.end(), cells[i], std::move(cubes[i]));
  }
  return grid;
}

}  // namespace kiln::voxels
