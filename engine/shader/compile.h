#pragma once

#include <set>
#include <vector>

#include "engine/scene/items.h"
#include "engine/shader/bytecode.h"
#include "engine/shader/inspect.h"
#include "engine/shader/working_space.h"
#include "kernel/data/material.h"

namespace kiln::shader {

struct CompiledMaterial {
  Bytecode surface, shadow, emission, volume;
  // Until it is linked, it has no programs or sort key, and its cut-out indexes `resources`.
  // Varying emission is an estimate.
  kernel::Material record;
  Resources resources;
  std::vector<Unsupported> unsupported;
  bool displaces = false;  // It moves vertices.
  std::optional<RgbRows> working_space = {};
};

// Throws Error, naming the material, when its graph is malformed or past the limits. The images
// in `cached_images` are read through the texture cache, except by its volume.
CompiledMaterial compile(const scene::Material& material, BlenderVersion version,
                         const std::set<scene::Id>& cached_images = {});

// Its emission program gives the displacement, in the world's axes. It has no other.
CompiledMaterial compile_displacement(const scene::Material& material, BlenderVersion version,
                                      const std::set<scene::Id>& cached_images = {});

// What Cycles gives a face without a material.
scene::Material default_surface(BlenderVersion version);

}  // namespace kiln::shader
