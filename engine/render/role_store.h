#pragma once

#include <set>

#include "engine/device/device.h"
#include "engine/render/item_cache.h"
#include "engine/render/material_store.h"
#include "engine/render/volume_survey.h"

namespace kiln {

// Whether some of a surface's lobes see a light of this visibility, and others do not.
bool is_partly_seen(uint32_t visibility);

// What a scene's objects ask of the kernels beyond their looks.
struct RoleNeeds {
  bool any = false;
  bool shadow_catchers = false;
  bool shadow_linking = false;
  bool own_shadows = false;  // A surface stops only one of shadow rays and diffuse rays.
  bool partly_seen_lamps = false;
  std::set<scene::Id> partly_seen_materials;  // Of partly seen objects, whether they emit or not.

  static RoleNeeds of(const scene::Scene& scene);
};

// The objects' parts in linking, compositing and volumes.
class RoleStore {
 public:
  explicit RoleStore(Device& device)
      : objects_(device, "objects"), material_mattes_(device, "materials") {}

  void update(const scene::Scene& scene, const MaterialStore& materials,
              const std::vector<std::string>& light_groups, kernel::RolesView& view,
              const std::stop_token& stop);

  uint32_t overlapping_volumes() const { return overlapping_volumes_; }  // At most.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct Bounds {
    kernel::float3 low = kernel::splat(kernel::kLargest);
    kernel::float3 high = kernel::splat(-kernel::kLargest);
    void add(kernel::float3 point);
    void add(const scene::Object& object, const scene::Mesh& mesh, const Bounds& own);
  };

  const Bounds& bounds_of(const std::shared_ptr<const scene::Mesh>& mesh);

  ItemCache<scene::Mesh, Bounds> mesh_bounds_;
  VolumeSurvey survey_;
  uint32_t overlapping_volumes_ = 0;
  std::vector<std::string> warnings_;
  Buffer objects_, material_mattes_;
};

}  // namespace kiln
