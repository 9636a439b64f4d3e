#pragma once

#include <vector>

#include "engine/shader/sky/atmosphere.h"
#include "kernel/nodes/sky.h"

namespace kiln::shader::sky {

// The properties of a Sky Texture node.
struct Settings {
  BlenderVersion blender_version;
  bool multiple_scattering;
  Air air;
  float sun_elevation, sun_rotation;
  bool sun_disc;
  float sun_size, sun_intensity;
};

struct Sky {
  std::vector<float> table;
  kernel::SunDisc sun;
};

// Quick when only the sun's rotation, size or intensity differ from the last call's.
Sky bake(const Settings& settings);

}  // namespace kiln::shader::sky
