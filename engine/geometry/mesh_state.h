#pragma once

#include <span>

#include "engine/scene/items.h"

namespace kiln::geometry {

// The arrays of a mesh that change as it deforms.
struct MeshState {
  std::span<const scene::Vec3> positions, normals;
  std::span<const float> radii;
};

// State 0 is the mesh itself, and its motion steps follow.
inline MeshState state_of(const scene::Mesh& mesh, size_t state) {
  const auto pick = [state](const auto& still, const auto& steps) {
    if (state == 0 || steps.empty()) return still.span();
    return steps.span().subspan((state - 1) * still.size(), still.size());
  };
  return {pick(mesh.positions, mesh.motion_positions), pick(mesh.normals, mesh.motion_normals),
          pick(mesh.radii, mesh.motion_radii)};
}

}  // namespace kiln::geometry
