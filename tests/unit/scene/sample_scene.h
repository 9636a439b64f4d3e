#pragma once

#include "engine/scene/edits.h"
#include "engine/scene/validate.h"

namespace kiln::scene {

inline Mesh quad() {
  Mesh mesh;
  mesh.name = "Quad";
  mesh.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  mesh.corner_vertices = {0, 1, 2, 3};
  mesh.triangle_corners = {{0, 1, 2}, {0, 2, 3}};
  mesh.face_count = 1;
  mesh.triangle_faces = {0, 0};
  mesh.attributes = {{.name = "UV",
                      .role = AttributeRole::DefaultUv,
                      .domain = Domain::Corner,
                      .components = 2,
                      .values = {0, 0, 1, 0, 1, 1, 0, 1}}};
  return mesh;
}

template <typename Item>
void put(Items<Item>& items, Id id, Item item) {
  items[id] = std::make_shared<const Item>(validated(std::move(item)));
}

// version_1.kiln holds this scene, as the first release wrote it.
inline Scene sample_scene() {
  Scene scene;
  put(scene.meshes, 7, quad());
  Image image;
  image.name = "Bild ä";
  image.width = image.height = 1;
  image.bytes = {1, 2, 3, 4};
  put(scene.images, 2, image);
  Material material;
  material.graph = R"({"version": 1, "trees": [{"nodes": []}]})";
  material.transparent_shadow = false;
  put(scene.materials, 3, material);
  Light light;
  light.type = LightType::Area;
  put(scene.lights, 4, light);
  Object object;
  object.name = "Floor";
  object.mesh = 7;
  object.materials = {3, kNoId};
  object.transforms = {kIdentity};
  put(scene.objects, UINT64_MAX, object);
  scene.world.material = 3;
  scene.camera.left = -2;
  scene.settings.border = {.x = 1, .y = 2, .width = 3, .height = 4};
  return scene;
}

inline std::vector<std::byte> edits_between(const Scene& before, const Scene& after,
                                            Defaults defaults = Defaults::Written) {
  Writer writer;
  write_edits(before, after, defaults, writer);
  std::vector<std::byte> bytes;
  for (const auto& piece : writer.finish()) bytes.insert(bytes.end(), piece.begin(), piece.end());
  return bytes;
}

inline std::vector<std::byte> encoded(const Scene& scene) { return edits_between({}, scene); }

}  // namespace kiln::scene
