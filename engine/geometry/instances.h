#pragma once

// The scene's objects, spread into one record for each placement.

#include <map>
#include <vector>

#include "engine/base/bulk.h"
#include "engine/scene/scene.h"
#include "kernel/data/geometry.h"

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
};

// `material_indices` must hold kNoId too. Without `merge_static`, only instances that flatten space
// are merged, since no ray can be taken into theirs.
InstanceTable spread_instances(const scene::Scene& scene,
                               const std::map<scene::Id, uint32_t>& material_indices,
                               bool merge_static);

// What Cycles' Object Info node makes of an object's name.
uint32_t random_id_of(const std::string& name);

}  // namespace kiln::geometry
