#include "engine/voxels/velocities.h"

#include <algorithm>

namespace kiln::voxels {
namespace {

constexpr const char* kSeparators[] = {"", ".", "_"};  // Those that Blender knows.
constexpr char kAxes[] = {'x', 'y', 'z'};

const Grid* find(const std::vector<Grid>& grids, const std::string& name, uint32_t components) {
  const auto found = std::ranges::find(grids, name, &Grid::name);
  return found != grids.end() && found->components == components ? &*found : nullptr;
}

Grid interleaved(const std::array<const Grid*, 3>& axes) {
  std::map<Cell, std::vector<float>> cubes;
  for (size_t axis = 0; axis < 3; ++axis) {
    for (const auto& [cell, values] : axes[axis]->cubes) {
      std::vector<float>& cube = cubes[cell];
      cube.resize(3 * values.size());
      for (size_t i = 0; i < values.size(); ++i) cube[3 * i + axis] = values[i];
    }
  }
  Grid grid = {
      .name = axes[0]->name, .components = 3, .to_object = axes[0]->to_object, .cubes = {}};
  for (auto& [cell, cube] : cubes) grid.cubes.emplace(cell, std::move(cube));
  return grid;
}

}  // namespace

std::set<std::string> velocity_names(const std::string& name) {
  if (name.empty()) return {};
  std::set<std::string> names = {name};
  for (const char* separator : kSeparators) {
    for (const char axis : kAxes) names.insert(name + separator + axis);
  }
  return names;
}

std::optional<Grid> velocities_among(const std::vector<Grid>& grids, const std::string& name) {
  if (name.empty()) return std::nullopt;
  if (const Grid* vectors = find(grids, name, 3)) return *vectors;
  for (const char* separator : kSeparators) {
    std::array<const Grid*, 3> axes = {};
    for (size_t axis = 0; axis < 3; ++axis)
      axes[axis] = find(grids, name + separator + kAxes[axis], 1);
    if (std::ranges::count(axes, nullptr) == 0) return interleaved(axes);
  }
  return std::nullopt;
}

float top_speed(const Grid& velocities) {
  float most = 0;
  for (const auto& [cell, values] : velocities.cubes) {
    for (const float value : values) most = std::max(most, std::abs(value));
  }
  return most;
}

}  // namespace kiln::voxels
