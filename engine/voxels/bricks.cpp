#include "engine/voxels/bricks.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/base/bulk.h"
#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/scene/matrix.h"
#include "kernel/data/voxels.h"

namespace kiln::voxels {
namespace {

using kernel::kBrickSide;
using kernel::kBrickSize;
using kernel::kBrickVoxels;

constexpr double kMaxCells = 1 << 28;

Cell neighbour(const Cell& cell, int which) {
  return {cell[0] + (which & 1), cell[1] + (which >> 1 & 1), cell[2] + (which >> 2)};
}

// Those whose bricks hold any voxel of the grid.
std::vector<Cell> touched_cells(const Grid& grid) {
  std::vector<Cell> cells;
  for (const auto& [cell, values] : grid.cubes) cells.push_back(cell);
  for (size_t axis = 0; axis < 3; ++axis) {
    std::vector<Cell> before = cells, both;
    for (Cell& cell : before) --cell[axis];
    std::ranges::set_union(cells, before, std::back_inserter(both));
    cells = std::move(both);
  }
  return cells;
}

// Returns its largest magnitude.
float fill_brick(const Grid& grid, const Cell& cell, float* brick) {
  std::array<const float*, 8> sources = {};
  for (int which = 0; which < 8; ++which) {
    const auto found = grid.cubes.find(neighbour(cell, which));
    if (found != grid.cubes.end()) sources[which] = found->second.data();
  }
  float largest = 0;
  for (uint32_t channel = 0; channel < grid.components; ++channel) {
    for (uint32_t row = 0; row < kBrickSide * kBrickSide; ++row) {
      const uint32_t y = row % kBrickSide, z = row / kBrickSide;
      const float* const* along_x = &sources[y / kBrickSize * 2 + z / kBrickSize * 4];
      const uint32_t first = y % kBrickSize * kBrickSize + z % kBrickSize;
      for (uint32_t x = 0; x < kBrickSide; ++x) {
        const float* source = along_x[x / kBrickSize];
        const uint32_t voxel = x % kBrickSize * kBrickSize * kBrickSize + first;
        const float value = *brick++ = source != nullptr ? source[voxel * grid.components + channel]
                                                         : grid.background[channel % 3];
        if (source != nullptr) largest = std::max(largest, std::abs(value));
      }
    }
  }
  return largest;
}

}  // namespace

Bricks pack_bricks(const Grid& grid, float clipping) {
  const std::vector<Cell> cells = touched_cells(grid);
  Cell low = {}, size = {};
  for (size_t axis = 0; axis < 3 && !cells.empty(); ++axis) {
    const auto [first, last] =
        std::ranges::minmax(cells, {}, [&](const Cell& cell) { return cell[axis]; });
    low[axis] = first[axis];
    size[axis] = last[axis] - first[axis] + 1;
  }
  if (double(size[0]) * size[1] * size[2] > kMaxCells) {
    throw Error(ErrorKind::InvalidArgument,
                "its grid \"" + grid.name + "\" spans more than a cube of 5,000 voxels");
  }

  scene::Matrix to_voxels = scene::inverse(grid.to_object).value_or(scene::kIdentity);
  for (size_t axis = 0; axis < 3; ++axis) to_voxels[4 * axis + 3] -= float(low[axis]) * kBrickSize;
  constexpr size_t kHeader = sizeof(kernel::VoxelGrid) / 4;
  const size_t first_value = kHeader + size_t(size[0]) * size[1] * size[2];
  const kernel::VoxelGrid header = {std::bit_cast<kernel::Transform>(to_voxels),
                                    std::bit_cast<kernel::uint3>(size), uint32_t(first_value),
                                    std::bit_cast<kernel::float3>(grid.background)};

  const size_t brick_words = size_t{kBrickVoxels} * grid.components;
  const auto storage = std::make_shared<Bulk<float>>(first_value + cells.size() * brick_words);
  Bulk<float>& words = *storage;
  std::memcpy(words.data(), &header, sizeof header);
  std::fill(words.data() + kHeader, words.data() + first_value, kernel::as_float(kernel::kNone));
  std::vector<float> largest(cells.size());
  parallel_for_each(cells.size(), 64, [&](size_t i) {
    largest[i] = fill_brick(grid, cells[i], &words[first_value + i * brick_words]);
    const auto along = [&](size_t axis) { return size_t(cells[i][axis] - low[axis]); };
    words[kHeader + along(0) + size[0] * (along(1) + size[1] * along(2))] = kernel::as_float(i);
  });

  Bricks bricks = {{words, storage}, {}};
  for (size_t i = 0; i < cells.size(); ++i) {
    if (largest[i] > 0 && largest[i] >= clipping) bricks.filled.push_back(cells[i]);
  }
  return bricks;
}

}  // namespace kiln::voxels
