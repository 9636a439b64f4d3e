#include "engine/session/object_order.h"

#include <algorithm>
#include <tuple>

namespace kiln {

scene::Scene with_objects_in_order(scene::Scene scene) {
  using Entry = std::pair<scene::Id, std::shared_ptr<const scene::Object>>;
  std::vector<Entry> objects;
  for (auto& [id, object] : scene.objects) objects.emplace_back(id, std::move(object));
  std::ranges::stable_sort(objects, {}, [](const Entry& entry) {
    const scene::Object& object = *entry.second;
    return std::tie(object.name,
                    object.transforms.empty() ? scene::kIdentity : object.transforms[0]);
  });
  scene.objects.clear();
  const scene::Id baked = scene.bake.object;
  for (auto& [old_id, object] : objects) {
    const scene::Id id = scene.objects.size() + 1;
    if (old_id == baked) scene.bake.object = id;
    scene.objects.emplace_hint(scene.objects.end(), id, std::move(object));
  }
  return scene;
}

}  // namespace kiln
