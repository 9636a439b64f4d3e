#pragma once

// The scene's objects, spread into one record for each placement.

#include <map>
#include <vector>

#include "engine/base/bulk.h"
#include "engine/geometry/random_ids.h"
#include "engine/scene/scene.h"
#include "kernel/data/geometry.h"
#include "kernel/data/motion.h"

namespace kiln::geometry {

struct PlacedObject {
  const scene::Object* object;
  uint32_t first_instance;
  uint32_t mesh;  // Its place among the scene's meshes, or kNone.
};

// Valid while the scene's items are.
struct InstanceTable {
  std::vector<const scene::Mesh*> meshes;
  std::vector<PlacedObject> placed;
  std::vector<kernel::Object> objects;
  Bulk<kernel::Instance> instances;
  std::vector<uint32_t> slot_materials;
  std::vector<kernel::Motion> motions;  // Without their strides. Empty when nothing moves.
  std::vector<kernel::Pose> poses;
};

// `material_indices` must hold kNoId too. Without `merge_static`, only instances that flatten space
// are merged, since no ray can be taken into theirs.
InstanceTable spread_instances(const scene::Scene& scene,
                               const std::map<scene::Id, uint32_t>& material_indices,
                               bool merge_static);

}  // namespace kiln::geometry
