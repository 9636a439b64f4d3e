#include "engine/render/role_store.h"

#include <algorithm>

#include "engine/base/name_hash.h"
#include "engine/geometry/kernel_types.h"

namespace kiln {

RoleNeeds RoleNeeds::of(const scene::Scene& scene) {
  RoleNeeds needs;
  for (const auto& [id, object] : scene.objects) {
    const bool is_surface = object->mesh != scene::kNoId;
    needs.shadow_catchers |= is_surface && object->shadow_catcher;
    needs.shadow_linking |= object->shadow_sets != kernel::kAllSets;
    needs.any |= (is_surface && object->holdout) || object->light_sets != kernel::kAllSets;
  }
  needs.any |= needs.shadow_catchers || needs.shadow_linking;
  return needs;
}

kernel::float3 RoleStore::size_of(const std::shared_ptr<const scene::Mesh>& mesh) {
  const auto [known, is_new] = mesh_sizes_.try_emplace(mesh);
  if (!is_new || mesh->positions.empty()) return known->second;
  kernel::float3 low = kernel::splat(kernel::kLargest);
  kernel::float3 high = -low;
  for (const scene::Vec3& position : mesh->positions) {
    low = min(to_kernel(position), low);
    high = max(to_kernel(position), high);
  }
  return known->second = high - low;
}

void RoleStore::update(const scene::Scene& scene, const MaterialStore& materials,
                       const std::vector<std::string>& light_groups, kernel::RolesView& view) {
  drop_stale(mesh_sizes_, scene.meshes);
  const auto group_of = [&](const std::string& name) {
    const auto found = std::ranges::find(light_groups, name);
    return found == light_groups.end() ? kernel::kNone : uint32_t(found - light_groups.begin());
  };
  const auto has_volume = [&](scene::Id material) {
    const kernel::Material& record = materials.linked().materials[materials.indices().at(material)];
    return (record.programs.flags & kernel::kHasVolume) != 0;
  };

  std::vector<kernel::Role> roles;
  for (const auto& [id, object] : scene.objects) {
    const bool is_filled =
        object->mesh != scene::kNoId && std::ranges::any_of(object->materials, has_volume);
    roles.push_back({object->light_sets, object->shadow_sets, object->receiver_set,
                     object->blocker_set,
                     (object->holdout ? kernel::kHoldout : 0U) |
                         (object->shadow_catcher ? kernel::kShadowCatcher : 0U),
                     group_of(object->light_group), name_hash(object->name),
                     name_hash(object->asset_name.empty() ? object->name : object->asset_name),
                     object->ao_distance,
                     is_filled ? size_of(scene.meshes.at(object->mesh)) : kernel::float3{}});
  }
  std::vector<uint32_t> mattes(materials.linked().materials.size(), name_hash("default_surface"));
  for (const auto& [id, material] : scene.materials)
    mattes[materials.indices().at(id)] = name_hash(material->name);
  view.objects = objects_.upload(roles);
  view.material_mattes = material_mattes_.upload(mattes);
  view.world_group = group_of(scene.world.light_group);
}

}  // namespace kiln
