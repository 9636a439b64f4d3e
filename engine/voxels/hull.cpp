#include "engine/voxels/hull.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "engine/base/error.h"
#include "engine/base/name_hash.h"
#include "engine/geometry/kernel_types.h"
#include "engine/scene/matrix.h"
#include "engine/voxels/bricks.h"
#include "engine/voxels/velocities.h"
#include "kernel/base/packing.h"
#include "kernel/data/voxels.h"

namespace kiln::voxels {
namespace {

using kernel::float3;
using kernel::kBrickSize;
using kernel::Transform;

float3 corner_of(const Cell& cell) {
  return float3{float(cell[0]), float(cell[1]), float(cell[2])} * float(kBrickSize);
}

float handedness(const Transform& m) { return dot(m.x.axis, cross(m.y.axis, m.z.axis)); }

// Marks the cells of `lattice` that a cell of a grid with another transform overlaps.
void mark_overlapped(const Cell& cell, const Transform& to_object, const Transform& to_lattice,
                     std::set<Cell>& marked) {
  float3 low = kernel::splat(kernel::kLargest);
  float3 high = -low;
  for (int i = 0; i < 8; ++i) {
    const float3 corner = corner_of({cell[0] + i % 2, cell[1] + i / 2 % 2, cell[2] + i / 4});
    const float3 at = transform_point(to_lattice, transform_point(to_object, corner));
    low = min(floor(at / float(kBrickSize)), low);
    high = max(floor(at / float(kBrickSize)), high);
  }
  if (!(largest(max(abs(low), abs(high))) < 1e8f && largest(high - low) < 64))
    throw Error(ErrorKind::InvalidArgument, "its grids differ too much in their voxels");
  for (auto z = int32_t(low.z); z <= int32_t(high.z); ++z) {
    for (auto y = int32_t(low.y); y <= int32_t(high.y); ++y) {
      for (auto x = int32_t(low.x); x <= int32_t(high.x); ++x) marked.insert({x, y, z});
    }
  }
}

void widen(std::set<Cell>& cells, float voxels) {
  constexpr float kMostCells = 16;
  const auto reach = int32_t(std::min(std::ceil(voxels / kBrickSize), kMostCells));
  for (size_t axis = 0; axis < 3 && reach > 0; ++axis) {
    for (const Cell& cell : std::vector(cells.begin(), cells.end())) {
      Cell near = cell;
      for (near[axis] -= reach; near[axis] <= cell[axis] + reach; ++near[axis]) cells.insert(near);
    }
  }
}

void add_walls(const std::set<Cell>& cells, const Transform& to_object, geometry::Mesh& hull) {
  // Walls that coincide with another volume's would hide them from rays.
  const float3 shift = kernel::splat(0.1f * kernel::unit_float(name_hash(hull.name) << 8));
  std::vector<scene::Vec3> positions;
  std::vector<scene::Index3> triangles;
  for (const Cell& cell : cells) {
    for (int side = 0; side < 6; ++side) {
      const int axis = side / 2, is_far = side % 2;
      Cell beyond = cell;
      beyond[axis] += 2 * is_far - 1;
      if (cells.contains(beyond)) continue;
      const auto first = uint32_t(positions.size());
      for (int i = 0; i < 4; ++i) {
        Cell corner = cell;
        corner[axis] += is_far;
        corner[(axis + 1) % 3] += i % 2;
        corner[(axis + 2) % 3] += i / 2;
        positions.push_back(
            std::bit_cast<scene::Vec3>(transform_point(to_object, corner_of(corner) + shift)));
      }
      const uint32_t flip = (is_far == 1) == (handedness(to_object) > 0) ? 0 : 1;
      triangles.push_back({first, first + 1 + flip, first + 2 - flip});
      triangles.push_back({first + 3, first + 2 - flip, first + 1 + flip});
    }
  }
  std::vector<uint32_t> corners(positions.size());
  std::iota(corners.begin(), corners.end(), 0);
  hull.face_count = triangles.size();
  hull.positions = std::move(positions);
  hull.corner_vertices = std::move(corners);
  hull.triangle_corners = std::move(triangles);
}

}  // namespace

geometry::Volume with_grids(geometry::Volume volume, const std::vector<Grid>& grids,
                            const std::optional<Grid>& velocities, bool is_cubic) {
  if (grids.empty()) return volume;
  geometry::Mesh& hull = volume.hull;
  const auto voxel_size = [](const Grid& grid) {
    return std::cbrt(std::abs(handedness(std::bit_cast<Transform>(grid.to_object))));
  };
  const Grid& finest = *std::ranges::min_element(grids, {}, voxel_size);
  const std::optional<scene::Matrix> to_lattice = scene::inverse(finest.to_object);
  if (!to_lattice) throw Error(ErrorKind::InvalidArgument, "its voxels have no size");
  if (volume.step == scene::Vec3{})
    volume.step = from_kernel(transform_direction(to_kernel(finest.to_object), kernel::splat(1)));

  std::set<Cell> cells;
  for (const Grid& grid : grids) {
    const Bricks bricks = pack_bricks(grid, volume.clipping);
    hull.attributes.push_back({.name = grid.name,
                               .domain = scene::Domain::Voxel,
                               .components = grid.components,
                               .values = bricks.words});
    for (const Cell& cell : bricks.filled) {
      if (grid.to_object == finest.to_object) {
        cells.insert(cell);
      } else {
        mark_overlapped(cell, std::bit_cast<Transform>(grid.to_object),
                        std::bit_cast<Transform>(*to_lattice), cells);
      }
    }
  }
  float margin = is_cubic ? 1 : 0;
  if (velocities) {
    volume.velocities = pack_bricks(*velocities, 0).words;
    const float longest = std::max(std::abs(volume.times[0]), std::abs(volume.times[1]));
    margin += top_speed(*velocities) * longest / voxel_size(finest);
  }
  widen(cells, margin);
  add_walls(cells, std::bit_cast<Transform>(finest.to_object), hull);
  return volume;
}

}  // namespace kiln::voxels
