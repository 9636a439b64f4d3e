#pragma once

// Decides which kernels and queues a scene needs.

#include <set>

#include "engine/film/passes.h"
#include "engine/prepare/material_store.h"
#include "engine/schedule/wave_features.h"

namespace kiln {

// What a scene's objects ask of the kernels beyond their looks.
struct ObjectFeatures {
  bool object_options = false;
  bool shadow_catchers = false;
  bool shadow_linking = false;
  bool caustic_casters = false, caustic_receivers = false;
  bool own_shadows = false;  // A surface stops only one of shadow rays and diffuse rays.
  bool partly_seen_lamps = false;
  std::set<scene::Id> surface_materials;
  std::set<scene::Id> partly_seen_materials;  // Of partly seen objects, whether they emit or not.
};

struct ObjectFeatureFinder {
  using Inputs = Shared<scene::Items<scene::Object>>;

  static ObjectFeatures make(const Inputs& objects, const std::stop_token& stop);
};

struct FeatureSources {
  const scene::Scene& scene;
  const Materials& materials;
  const ObjectFeatures& objects;
  const PassPlan& passes;
  kernel::Shapes shapes;
  bool has_voxels;
};

inline bool clamps(const scene::Settings& settings) {
  return settings.clamp_direct > 0 || settings.clamp_indirect > 0;
}

bool blurs_voxels(const scene::Scene& scene);
bool has_shadow_caustics(const scene::Scene& scene, const ObjectFeatures& objects);
// Whether the weights of multiple importance sampling show in the picture.
bool must_weigh_as_cycles(const FeatureSources& sources);
// Leaves `overlapping_volumes` to the caller.
WaveFeatures choose_features(const FeatureSources& sources);

}  // namespace kiln
