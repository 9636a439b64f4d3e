#pragma once

// Lists a scene's emitters: one for each lamp, for the world, and for each glowing triangle or
// each copy of a shared mesh.

#include <vector>

#include "engine/base/shared.h"
#include "engine/geometry/primitives.h"
#include "kernel/data/lights.h"
#include "kernel/data/material.h"

namespace kiln::light {

constexpr uint32_t kLitRays =
    scene::kDiffuse | scene::kGlossy | scene::kTransmission | scene::kVolumeScatter;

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

  // The light tree has one bit for each two sets.
  uint32_t unlit_sets() const { return ~uint32_t(light_sets | light_sets >> 32); }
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
  bool world_casts_caustics = false;
  bool cycles_uses_tree;
  bool needs_cycles_pdf;  // To clamp samples, or to weigh them.
  bool operator==(const LightSources&) const = default;
};

// The arrays of a kernel::LightsView.
struct Lights {
  std::vector<kernel::Emitter> emitters;
  std::vector<float> brightness;  // As build_light_tree() takes it.
  std::vector<kernel::LightNode> tree;
  std::vector<kernel::CyclesLightNode> cycles_tree;
  std::vector<kernel::MeshLight> mesh_lights;
  std::vector<uint32_t> triangle_emitters;
  std::vector<kernel::Emitter> portals;
  uint32_t sun_count = 0;
  uint32_t distant_count = 0;
  uint32_t lamp_visibility = 0;
  float cycles_world_radiance = 0;
  std::string warning;

  // Applies the material to the emitter's radiance, or leaves that to its emission program.
  void add(kernel::Emitter emitter, const Emission& emission);
  void add(kernel::Emitter emitter, float its_brightness);
};

struct EmitterLimits {
  // One tree tells overlapping copies apart better than two levels do, and this many triangles of
  // copies cost little. Past it, the meshes with the most are shared.
  size_t copied = 1 << 15;
  // Meshes beyond this many emitters are found by scattered rays alone, with a warning.
  size_t total = 1 << 23;
};

Lights build_lights(const LightSources& sources, const EmitterLimits& limits = {});

// Over the emitters so far. The more triangles there are in all, the coarser Cycles' tree is.
void build_trees(Lights& lights, const LightSources& sources, size_t triangles_in_all);

}  // namespace kiln::light
