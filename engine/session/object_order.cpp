#include "engine/session/object_order.h"

#include <algorithm>
#include <tuple>

namespace kiln {

scene::Scene with_objects_in_order(scene::Scene scene) {
  using Pointer = std::shared_ptr<const scene::Object>;
  std::vector<Pointer> objects;
  for (auto& [id, object] : scene.objects) objects.push_back(std::move(object));
  std::ranges::stable_sort(objects, {}, [](const Pointer& object) {
    return std::tie(object->name,
                    object->transforms.empty() ? scene::kIdentity : object->transforms[0]);
  });
  scene.objects.clear();
  for (Pointer& object : objects)
    scene.objects.emplace_hint(scene.objects.end(), scene.objects.size() + 1, std::move(object));
  return scene;
}

}  // namespace kiln
