#include "engine/prepare/volume_survey.h"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/geometry/kernel_types.h"

namespace kiln {
namespace {

using kernel::float3;

using kernel::Bounds;

Bounds bounds_of(const geometry::Geometry& geometry) {
  Bounds bounds = Bounds::empty();
  for (const scene::Vec3& position : common_of(geometry).positions)
    bounds.grow(to_kernel(position));
  return bounds;
}

void add_instances(const scene::Object& object, const geometry::Common& mesh, const Bounds& own,
                   Bounds& all) {
  if (object.motion_steps > 0 || mesh.motion_steps > 0)
    all = {kernel::splat(-1e30f), kernel::splat(1e30f)};
  for (const scene::Matrix& to_world : object.transforms) {
    for (int i = 0; i < 8; ++i) {
      const float3 side = {float(i & 1), float(i >> 1 & 1), float(i >> 2)};
      all.grow(transform_point(to_kernel(to_world), own.low + (own.high - own.low) * side));
    }
  }
}

// The first slot of each of the object's materials that has a volume.
std::vector<uint32_t> volume_slots(const scene::Object& object, const Materials& materials) {
  std::vector<uint32_t> slots;
  std::set<scene::Id> seen;
  for (uint32_t slot = 0; slot < object.materials.size(); ++slot) {
    if (materials.has(object.materials[slot], kernel::kHasVolume) &&
        seen.insert(object.materials[slot]).second)
      slots.push_back(slot);
  }
  return slots;
}

}  // namespace

Volumes VolumeSurvey::make(const Inputs& in, const std::stop_token& /*stop*/) {
  const geometry::InstanceTable& table = *in.instances;
  keep_only(mesh_bounds_,
            table.meshes | std::views::transform(&geometry::StoredGeometry::geometry));
  const Materials& materials = *in.materials;
  Volumes made;
  if (const scene::Id world = in.world_material;
      materials.has(world, kernel::kHasVolume) && materials.has(world, kernel::kVolumeProgram)) {
    made.shaded.push_back({materials.of(world),
                           nullptr,
                           nullptr,
                           0,
                           {{materials.indices.at(world), kernel::kNone, 0, {}}}});
  }
  uint32_t grids = 1;
  uint64_t count = 0;
  for (uint32_t index = 0; index < table.placed.size(); ++index) {
    const geometry::PlacedObject& placed = table.placed[index];
    const scene::Object& object = *placed.object;
    const std::vector<uint32_t> slots = volume_slots(object, materials);
    if (placed.mesh == kernel::kNone || slots.empty()) continue;
    if (slots.back() > kernel::kLastVolumeSlot) {
      made.warnings.push_back("Object \"" + object.name +
                              "\": only its first 31 material slots can hold a volume");
    }
    count += slots.size() * object.transforms.size();
    const Shared<geometry::Geometry>& geometry = table.meshes[placed.mesh].geometry;
    if (object.transforms.empty() || common_of(*geometry).positions.empty()) continue;

    const auto [known, is_new] = mesh_bounds_.try_emplace(geometry);
    const Bounds& own = is_new ? known->second = bounds_of(*geometry) : known->second;
    add_instances(object, common_of(*geometry), own, made.bounds);
    Volumes::Options& options = made.by_object[index];
    const auto* voxels = std::get_if<geometry::Volume>(geometry.get());
    if (voxels != nullptr) {
      options.flags = kernel::kVoxels | (voxels->density_in_object ? kernel::kDensityInObject : 0U);
      const bool is_in_world = voxels->world_step > 0;
      if (is_in_world) options.flags |= kernel::kStepInWorld;
      options.step = (is_in_world ? kernel::splat(voxels->world_step) : to_kernel(voxels->step)) *
                     in.step_rate;
    } else {
      options.step = non_negative(own.high - own.low) * (in.step_rate / 10);
    }
    options.first_grid = std::exchange(grids, grids + slots.back() + 1);
    for (const uint32_t slot : slots) {
      const scene::Id id = object.materials[slot];
      if (voxels == nullptr && !materials.has(id, kernel::kVolumeProgram)) continue;
      made.shaded.push_back(
          {materials.of(id),
           placed.object,
           geometry,
           options.first_grid + slot,
           {{materials.indices.at(id), placed.first_instance, options.flags, own}}});
    }
  }
  made.most_overlapping = std::min<uint64_t>(count, kernel::VolumeStacks::kMostVolumes);
  return made;
}

}  // namespace kiln
