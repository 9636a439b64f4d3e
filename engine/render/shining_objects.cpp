#include "engine/render/shining_objects.h"

#include <algorithm>

namespace kiln {

ShiningObjects::ShiningObjects(const scene::Scene& scene, const geometry::InstanceTable& table,
                               const MaterialStore& materials, const GeometryStore& geometry) {
  const auto shines = [&](scene::Id material) {
    const kernel::Material& record = materials.linked().materials[materials.indices().at(material)];
    return (record.programs.flags & kernel::kEmissive) != 0;
  };
  auto placed = table.placed.begin();
  for (const auto& [id, object] : scene.objects) {
    const auto& [item, first_instance, mesh] = *placed++;
    if (object->light != scene::kNoId) {
      objects_.push_back({object, nullptr, first_instance, 0});
    } else if (mesh != kernel::kNone && std::ranges::any_of(object->materials, shines)) {
      objects_.push_back({object, scene.meshes.at(object->mesh), first_instance,
                          geometry.mesh_runs()[mesh].first});
    }
  }
  for (const Shining& shining : objects_) {
    for (size_t i = 0; i < shining.object->transforms.size(); ++i)
      first_emitters_.push_back(table.instances[shining.first_instance + i].identity.first_emitter);
  }
}

void ShiningObjects::restore_emitters(geometry::InstanceTable& table) const {
  auto first_emitter = first_emitters_.begin();
  for (const Shining& shining : objects_) {
    for (size_t i = 0; i < shining.object->transforms.size(); ++i)
      table.instances[shining.first_instance + i].identity.first_emitter = *first_emitter++;
  }
}

}  // namespace kiln
