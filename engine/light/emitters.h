#pragma once

// Lists a scene's emitters: one for each lamp, for each glowing triangle and for the world.

#include <vector>

#include "engine/base/shared.h"
#include "engine/geometry/primitives.h"
#include "kernel/data/lights.h"
#include "kernel/data/material.h"

namespace kiln::light {

// What light sampling knows of a material.
struct Emission {
  uint32_t material;
  bool is_constant, is_sampled_front, is_sampled_back;
  scene::Vec3 radiance;

  bool is_sampled() const { return is_sampled_front || is_sampled_back; }
  bool operator==(const Emission&) const = default;
};

// What it knows of a lamp's object, or of one that has a sampled material.
struct EmittingObject {
  std::string name;
  uint32_t visibility;
  uint64_t light_sets;
  uint32_t first_instance;
  Array<scene::Matrix> transforms;
  std::vector<uint32_t> instance_flags;
  Shared<scene::Light> lamp;
  Shared<geometry::Primitives> primitives;
  std::vector<Emission> slots;  // A lamp has one if it has nodes.
  bool operator==(const EmittingObject&) const = default;
};

struct WorldRadiance {
  float mean = 0;              // 0 when the world has no map.
  float as_cycles_counts = 0;  // When it weighs the world against other lights.
  bool operator==(const WorldRadiance&) const = default;
};

struct LightSources {
  Shared<std::vector<EmittingObject>> objects;
  WorldRadiance world_radiance;
  float world_estimate;  // From its nodes alone. It stands in where only portals sample it.
  uint32_t world_visibility, world_max_bounces;
  bool world_casts_shadow;
  bool cycles_uses_tree;
  bool needs_cycles_pdf;  // To clamp samples, or to weigh them.
  bool operator==(const LightSources&) const = default;
};

// The arrays of a kernel::LightsView.
struct Lights {
  std::vector<kernel::Emitter> emitters;
  std::vector<float> brightness;  // Of each emitter: its mean radiance, or an estimate.
  std::vector<uint32_t> first_triangles, triangle_emitters;
  std::vector<kernel::Emitter> portals;
  uint32_t sun_count = 0;
  uint32_t distant_count = 0;
  uint32_t lamp_visibility = 0;
  bool needs_cycles_tree = false;
  float cycles_world_radiance = 0;
  std::string warning;
};

// Leaves the trees to build_light_tree() and build_cycles_tree().
Lights gather_lights(const LightSources& sources);

}  // namespace kiln::light
