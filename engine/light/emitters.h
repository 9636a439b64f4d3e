#pragma once

#include <map>
#include <span>
#include <vector>

#include "engine/geometry/instances.h"
#include "kernel/data/bvh.h"
#include "kernel/data/lights.h"
#include "kernel/data/material.h"

namespace kiln::light {

// Triangles in leaf order, and where they start among the scene's.
struct TriangleRun {
  std::span<const kernel::Triangle> triangles;
  uint32_t first = 0;
};

struct WorldRadiance {
  float mean = 0;              // 0 when the world has no map.
  float as_cycles_counts = 0;  // When it weighs the world against other lights.
};

inline bool clamps(const scene::Settings& settings) {
  return settings.clamp_direct > 0 || settings.clamp_indirect > 0;
}

struct LightSources {
  const scene::Scene& scene;
  std::span<const kernel::Material> materials;
  const std::map<scene::Id, uint32_t>& material_indices;
  TriangleRun merged;
  std::span<const TriangleRun> meshes;  // Empty for a mesh whose instances are all merged.
  WorldRadiance world_radiance;
  float world_estimate = 0;  // From its nodes alone. It stands in where only portals sample it.
  bool weighs_as_cycles = false;
};

// The arrays of a kernel::LightsView.
struct Lights {
  std::vector<kernel::Emitter> emitters;
  std::vector<float> brightness;  // Of each emitter: its mean radiance, or an estimate.
  std::vector<uint32_t> triangle_emitters;
  std::vector<kernel::Emitter> portals;
  uint32_t sun_count = 0;
  uint32_t distant_count = 0;
  uint32_t lamp_visibility = 0;
  bool needs_odds_tree = false;
  float cycles_world_radiance = 0;
  std::string warning;
};

// Sets the instances' `first_emitter`. Leaves the trees to build_light_tree() and
// build_odds_tree().
Lights gather_lights(const LightSources& sources, geometry::InstanceTable& table);

}  // namespace kiln::light
