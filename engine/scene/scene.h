#pragma once

#include <map>
#include <memory>

#include "engine/scene/items.h"

namespace kiln::scene {

// Items never change once shared, so an equal pointer means equal contents: comparing two
// scenes finds the edits between them, and copying one is a snapshot.
template <typename Item>
using Items = std::map<Id, std::shared_ptr<const Item>>;

// Each item in it has been validated. References between items may dangle while it is edited.
struct Scene {
  Items<Mesh> meshes;
  Items<Image> images;
  Items<Material> materials;
  Items<Light> lights;
  Items<Object> objects;
  World world;
  Camera camera;
  Settings settings;
  Bake bake;
};

}  // namespace kiln::scene
