#include "engine/render/role_store.h"

#include <algorithm>
#include <set>

#include "engine/base/name_hash.h"
#include "engine/geometry/kernel_types.h"
#include "engine/render/view_settings.h"

namespace kiln {
namespace {

constexpr float kFinest = 1.0f / 32;

// The share of a step, given in the object's space, in which a wisp is no more than faint.
float refinement(kernel::float3 step, const scene::Matrix& matrix, float contrast) {
  constexpr float kDeepestStep = 0.35f;
  const kernel::Transform to_world = to_kernel(matrix);
  const kernel::float3 scale = abs(to_world.x.axis) + abs(to_world.y.axis) + abs(to_world.z.axis);
  const float depth = contrast * dot(scale, step) / 3;
  return depth > kDeepestStep ? kDeepestStep / depth : 1;
}

}  // namespace

bool is_partly_seen(uint32_t visibility) {
  constexpr uint32_t kLobes = kernel::kDiffuseRay | kernel::kGlossyRay | kernel::kTransmissionRay;
  return (visibility & kLobes) != 0 && (visibility & kLobes) != kLobes;
}

RoleNeeds RoleNeeds::of(const scene::Scene& scene) {
  RoleNeeds needs;
  for (const auto& [id, object] : scene.objects) {
    const bool is_surface = object->mesh != scene::kNoId;
    needs.shadow_catchers |= is_surface && object->shadow_catcher;
    needs.shadow_linking |= object->shadow_sets != kernel::kAllSets;
    needs.own_shadows |= is_surface && ((object->visibility & kernel::kShadowRay) == 0) !=
                                           ((object->visibility & kernel::kDiffuseRay) == 0);
    if (is_partly_seen(object->visibility)) {
      needs.partly_seen_lamps |= object->light != scene::kNoId;
      needs.partly_seen_materials.insert(object->materials.begin(), object->materials.end());
    }
    needs.any |= (is_surface && object->holdout) || object->light_sets != kernel::kAllSets;
  }
  needs.any |= needs.shadow_catchers || needs.shadow_linking;
  return needs;
}

void RoleStore::Bounds::add(kernel::float3 point) {
  low = min(point, low);
  high = max(point, high);
}

const RoleStore::Bounds& RoleStore::bounds_of(const std::shared_ptr<const scene::Mesh>& mesh) {
  const auto [known, is_new] = mesh_bounds_.try_emplace(mesh);
  if (is_new) {
    for (const scene::Vec3& position : mesh->positions) known->second.add(to_kernel(position));
  }
  return known->second;
}

void RoleStore::Bounds::add(const scene::Object& object, const scene::Mesh& mesh,
                            const Bounds& own) {
  if (mesh.positions.empty()) return;
  if (object.motion_steps > 0 || mesh.motion_steps > 0)
    *this = {kernel::splat(-1e30f), kernel::splat(1e30f)};
  for (const scene::Matrix& to_world : object.transforms) {
    for (int i = 0; i < 8; ++i) {
      const kernel::float3 side = {float(i & 1), float(i >> 1 & 1), float(i >> 2)};
      add(transform_point(to_kernel(to_world), own.low + (own.high - own.low) * side));
    }
  }
}

void RoleStore::update(const scene::Scene& scene, const MaterialStore& materials,
                       const std::vector<std::string>& light_groups, kernel::RolesView& view,
                       const std::stop_token& stop) {
  drop_stale(mesh_bounds_, scene.meshes);
  const auto group_of = [&](const std::string& name) {
    const auto found = std::ranges::find(light_groups, name);
    return found == light_groups.end() ? kernel::kNone : uint32_t(found - light_groups.begin());
  };
  const auto has_volume = [&](scene::Id material) {
    const kernel::Material& record = materials.linked().materials[materials.indices().at(material)];
    return (record.programs.flags & kernel::kHasVolume) != 0;
  };

  const float rate = kernel_integrator(scene.settings).volume_step_rate;
  const bool has_steps = BlenderVersion(scene.settings.blender_version).has(Behaviour::VolumeSteps);
  if (!has_steps) survey_.begin(scene, materials);
  Bounds volumes;
  uint64_t volume_count = 0;
  warnings_.clear();
  std::vector<kernel::Role> roles;
  for (const auto& [id, object] : scene.objects) {
    uint32_t flags = (object->holdout ? kernel::kHoldout : 0U) |
                     (object->shadow_catcher ? kernel::kShadowCatcher : 0U);
    kernel::float3 step = {};
    if (object->mesh != scene::kNoId && std::ranges::any_of(object->materials, has_volume)) {
      const std::shared_ptr<const scene::Mesh>& mesh = scene.meshes.at(object->mesh);
      const Bounds& own = bounds_of(mesh);
      volumes.add(*object, *mesh, own);
      const auto warn = [&](const std::string& text) {
        warnings_.push_back("Object \"" + object->name + "\": " + text);
      };
      std::set<scene::Id> filling;
      for (size_t slot = 0; slot < object->materials.size(); ++slot) {
        const scene::Id material = object->materials[slot];
        if (has_volume(material) && filling.insert(material).second &&
            slot > kernel::kLastVolumeSlot)
          warn("only its first 31 material slots can hold a volume");
      }
      volume_count += filling.size() * object->transforms.size();
      if (mesh->voxel_step > 0) {
        flags |= kernel::kVoxels | (mesh->voxel_density_in_object ? kernel::kDensityInObject : 0U);
        step = kernel::splat(mesh->voxel_step * (has_steps ? rate : 1));
      } else {
        step = non_negative(own.high - own.low) * (rate / 10);
      }
      if (!has_steps && !object->transforms.empty() && !mesh->positions.empty()) {
        const bool scales = (flags & kernel::kDensityInObject) == 0;
        const float share = refinement(step, scales ? object->transforms[0] : scene::kIdentity,
                                       survey_.contrast(id, own.low, own.high, stop));
        if (share < kFinest / 2)
          warn("its volume has dense detail that is finer than Kiln's steps, and too clear");
        step *= std::max(share, kFinest);
      }
    }
    roles.push_back({object->light_sets, object->shadow_sets, object->receiver_set,
                     object->blocker_set, flags, group_of(object->light_group),
                     name_hash(object->name),
                     name_hash(object->asset_name.empty() ? object->name : object->asset_name),
                     object->ao_distance, step});
  }
  std::vector<uint32_t> mattes(materials.linked().materials.size(), name_hash("default_surface"));
  for (const auto& [id, material] : scene.materials)
    mattes[materials.indices().at(id)] = name_hash(material->name);
  overlapping_volumes_ = std::min<uint64_t>(volume_count, kernel::VolumeStacks::kMostVolumes);
  view.objects = objects_.upload(roles);
  view.material_mattes = material_mattes_.upload(mattes);
  view.volumes_low = volumes.low;
  view.volumes_high = volumes.high;
  view.world_group = group_of(scene.world.light_group);
}

}  // namespace kiln
