#pragma once

#include <stop_token>

#include "engine/scene/items.h"
#include "kernel/data/behaviours.h"

namespace kiln::geometry {

// Before Blender 4.5, Cycles diced the faces of a mesh that was already subdivided: each into 16
// triangles or more, and all of them smooth.
constexpr bool dices_smooth_and_fine(uint32_t blender_version) {
  return BlenderVersion(blender_version).has(Behaviour::SubdividesTwice);
}

// Adaptive subdivision, as the mesh's dicing fields ask for it. Attributes, normals and motion are
// interpolated, and faces keep their numbers. Throws if it makes too many triangles.
scene::Mesh diced(const scene::Mesh& mesh, uint32_t blender_version, const std::stop_token& stop);

}  // namespace kiln::geometry
