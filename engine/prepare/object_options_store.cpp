#include "engine/prepare/object_options_store.h"

#include <algorithm>

#include "engine/base/name_hash.h"

namespace kiln {

kernel::ObjectOptionsView ObjectOptionsStore::make(const Inputs& in,
                                                   const std::stop_token& /*stop*/) {
  const auto group_of = [&](const std::string& name) {
    const auto found = std::ranges::find(in.light_groups, name);
    return found == in.light_groups.end() ? kernel::kNone
                                          : uint32_t(found - in.light_groups.begin());
  };
  std::vector<kernel::ObjectOptions> object_options;
  for (const geometry::PlacedObject& placed : in.instances->placed) {
    const scene::Object& object = *placed.object;
    object_options.push_back(
        {.light_sets = object.light_sets,
         .shadow_sets = object.shadow_sets,
         .receiver_set = object.receiver_set,
         .blocker_set = object.blocker_set,
         .flags =
             (object.holdout ? kernel::kHoldout : 0U) |
             (object.casts_caustics ? kernel::kCausticCaster : 0U) |
             (object.receives_caustics ? kernel::kCausticReceiver : 0U) |
             (object.shadow_catcher || placed.id == in.added_catcher ? kernel::kShadowCatcher : 0U),
         .light_group = group_of(object.light_group),
         .object_matte = name_hash(object.name),
         .asset_matte = name_hash(object.asset_name.empty() ? object.name : object.asset_name),
         .ao_distance = object.ao_distance,
         .volume_step = {},
         .first_grid = 0});
  }
  for (const auto& [object, volume] : in.volumes->by_object) {
    object_options[object].flags |= volume.flags;
    object_options[object].volume_step = volume.step;
    object_options[object].first_grid = volume.first_grid;
  }
  std::vector<uint32_t> mattes(in.materials->compiled.size(), name_hash("default_surface"));
  for (const auto& [id, material] : *in.materials->items)
    mattes[in.materials->indices.at(id)] = name_hash(material->name);
  return {.objects = objects_.upload(object_options),
          .material_mattes = material_mattes_.upload(mattes),
          .world_group = group_of(in.world_light_group),
          .hides_surfaces = 0,
          .blurs_voxels = 0,
          .volumes_low = in.volumes->bounds.low,
          .volumes_high = in.volumes->bounds.high};
}

}  // namespace kiln
