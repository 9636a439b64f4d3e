#pragma once

// What follows from a bake's type and its contributions.

#include "engine/scene/scene.h"

namespace kiln::scene {

inline bool is_baking(const Bake& bake) { return bake.object != kNoId; }
inline bool bakes(const Bake& bake, BakeType type) { return is_baking(bake) && bake.type == type; }

// Those that its picture has, whatever the host gave for the ones that its type does not ask about.
uint32_t contributions_of(const Bake& bake);

// The settings with which the bake is rendered.
Settings settings_for(const Bake& bake, Settings settings);

// Throws unless the bake's object and texels fit the scene.
void check_bake(const Scene& scene);

}  // namespace kiln::scene
