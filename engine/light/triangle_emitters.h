#pragma once

// Makes an emitter of each glowing triangle of a mesh.

#include "engine/light/emitters.h"

namespace kiln::light {

struct MeshPlacement {
  scene::Matrix to_world = scene::kIdentity;
  uint32_t instance_flags = 0;
  uint32_t instance = kernel::kNone;
  uint32_t unlit_sets = 0;
};

// At most how many emitters add_triangles() makes of an instance with these flags.
size_t count_sampled_triangles(const EmittingObject& object, uint32_t instance_flags);

// Appends to the lights' emitters, and one entry for each triangle to their triangle_emitters.
void add_triangles(Lights& lights, const EmittingObject& object, const MeshPlacement& placement);

}  // namespace kiln::light
