#pragma once

#include "engine/geometry/instances.h"
#include "engine/prepare/material_store.h"
#include "kernel/base/bounds.h"

namespace kiln {

// A volume whose medium takes a program, and so a grid of majorants.
struct ShadedVolume {
  Shared<shader::CompiledMaterial> material;
  Shared<scene::Object> object;  // Null for the world.
  Shared<geometry::Geometry> geometry;
  uint32_t grid;
  // They follow from the above, or only say where the device has it.
  struct Details {
    uint32_t material, first_instance, option_flags;
    kernel::Bounds bounds;
  };
  Unwatched<Details> details;

  bool operator==(const ShadedVolume&) const = default;
};

// What the objects that hold a volume need.
struct Volumes {
  struct Options {
    uint32_t flags = 0;
    kernel::float3 step = {};  // In the object's space.
    uint32_t first_grid = 0;
  };

  std::map<uint32_t, Options> by_object;
  std::vector<ShadedVolume> shaded;                 // In the order of their grids.
  kernel::Bounds bounds = kernel::Bounds::empty();  // Of them all.
  uint32_t most_overlapping = 0;
  std::vector<std::string> warnings;
};

// Finds the scene's volumes, and the steps that Cycles takes through them.
class VolumeSurvey {
 public:
  struct Inputs {
    Shared<geometry::InstanceTable> instances;
    Shared<Materials> materials;
    scene::Id world_material;
    float step_rate;
    bool operator==(const Inputs&) const = default;
  };

  Volumes make(const Inputs& in, const std::stop_token& stop);

 private:
  std::map<Shared<geometry::Geometry>, kernel::Bounds> mesh_bounds_;
};

}  // namespace kiln
