#pragma once

#include <stop_token>

#include "engine/geometry/geometry.h"
#include "kernel/data/behaviours.h"

namespace kiln::subdivision {

// False only for a curved cage in a build without OpenSubdiv.
bool can_tessellate(const geometry::Mesh& cage);

// The surface that a cage controls, diced as it asks, with its attributes and motion. Faces keep
// their numbers. All are shaded smooth, as displacement needs them. Throws if it makes too many
// triangles.
geometry::Mesh tessellated(const geometry::Mesh& cage, BlenderVersion version,
                           const std::stop_token& stop);

// Shades those triangles flat whose face is flat in the cage. One whose method is Both gets the
// normal that it had before it was displaced, for its bump to start from.
geometry::Mesh with_flat_faces(geometry::Mesh surface, const geometry::Mesh& cage,
                               std::span<const scene::DisplacementMethod> methods = {});

}  // namespace kiln::subdivision
