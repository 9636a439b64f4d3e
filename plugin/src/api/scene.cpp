// The kiln_scene_* functions of the C interface.

#include "plugin/src/api/scene.h"

#include "engine/checkpoint/checkpoint_file.h"
#include "engine/scene/scene_file.h"
#include "plugin/src/api/boundary.h"
#include "plugin/src/api/items.h"

using namespace kiln::api;
using kiln::scene::Items;
using kiln::scene::Scene;

namespace {

template <typename Item, typename C>
kiln_status set_item(kiln_scene* scene, Items<Item> Scene::* items, kiln_id id, const C* given) {
  return guarded([&] {
    Scene& contents = required(scene, "The scene").contents;
    if (id == 0) throw kiln::Error(kiln::ErrorKind::InvalidArgument, "An item's id must not be 0");
    (contents.*items).insert_or_assign(id, std::make_shared<const Item>(item_of(given)));
  });
}

template <typename Item>
kiln_status remove_item(kiln_scene* scene, Items<Item> Scene::* items, kiln_id id) {
  return guarded([&] { (required(scene, "The scene").contents.*items).erase(id); });
}

template <typename Part, typename C>
kiln_status set_part(kiln_scene* scene, Part Scene::* part, const C* given) {
  return guarded([&] { required(scene, "The scene").contents.*part = item_of(given); });
}

template <typename Part, typename C>
kiln_status get_part(const kiln_scene* scene, Part Scene::* part, C* result) {
  return guarded([&] {
    checked_size(&required(result, "The result"), sizeof(C), "The result");
    copy_out(view_of(required(scene, "The scene").contents.*part), result, result->struct_size);
  });
}

}  // namespace

kiln_status kiln_scene_create(kiln_scene** scene) {
  return guarded([&] {
    kiln_scene*& result = required(scene, "The result");
    result = new kiln_scene;
  });
}

void kiln_scene_destroy(kiln_scene* scene) { delete scene; }

kiln_status kiln_scene_set_mesh(kiln_scene* scene, kiln_id id, const kiln_mesh* mesh) {
  return set_item(scene, &Scene::meshes, id, mesh);
}

kiln_status kiln_scene_remove_mesh(kiln_scene* scene, kiln_id id) {
  return remove_item(scene, &Scene::meshes, id);
}

kiln_status kiln_scene_set_image(kiln_scene* scene, kiln_id id, const kiln_image* image) {
  return set_item(scene, &Scene::images, id, image);
}

kiln_status kiln_scene_remove_image(kiln_scene* scene, kiln_id id) {
  return remove_item(scene, &Scene::images, id);
}

kiln_status kiln_scene_set_material(kiln_scene* scene, kiln_id id, const kiln_material* material) {
  return set_item(scene, &Scene::materials, id, material);
}

kiln_status kiln_scene_remove_material(kiln_scene* scene, kiln_id id) {
  return remove_item(scene, &Scene::materials, id);
}

kiln_status kiln_scene_set_light(kiln_scene* scene, kiln_id id, const kiln_light* light) {
  return set_item(scene, &Scene::lights, id, light);
}

kiln_status kiln_scene_remove_light(kiln_scene* scene, kiln_id id) {
  return remove_item(scene, &Scene::lights, id);
}

kiln_status kiln_scene_set_object(kiln_scene* scene, kiln_id id, const kiln_object* object) {
  return set_item(scene, &Scene::objects, id, object);
}

kiln_status kiln_scene_remove_object(kiln_scene* scene, kiln_id id) {
  return remove_item(scene, &Scene::objects, id);
}

kiln_status kiln_scene_set_world(kiln_scene* scene, const kiln_world* world) {
  return set_part(scene, &Scene::world, world);
}

kiln_status kiln_scene_set_camera(kiln_scene* scene, const kiln_camera* camera) {
  return set_part(scene, &Scene::camera, camera);
}

kiln_status kiln_scene_set_settings(kiln_scene* scene, const kiln_settings* settings) {
  return set_part(scene, &Scene::settings, settings);
}

kiln_status kiln_scene_set_bake(kiln_scene* scene, const kiln_bake* bake) {
  return set_part(scene, &Scene::bake, bake);
}

kiln_status kiln_scene_get_camera(const kiln_scene* scene, kiln_camera* camera) {
  return get_part(scene, &Scene::camera, camera);
}

kiln_status kiln_scene_get_settings(const kiln_scene* scene, kiln_settings* settings) {
  return get_part(scene, &Scene::settings, settings);
}

kiln_status kiln_scene_save(const kiln_scene* scene, const char* path) {
  return guarded(
      [&] { save_scene(required(scene, "The scene").contents, &required(path, "The path")); });
}

kiln_status kiln_scene_load(const char* path, kiln_scene** scene) {
  return guarded([&] {
    kiln_scene*& result = required(scene, "The result");
    result = new kiln_scene{.contents = kiln::scene::load_scene(&required(path, "The path"))};
  });
}

kiln_status kiln_scene_digest(const kiln_scene* scene, uint64_t* digest) {
  return guarded([&] {
    required(digest, "The result") =
        kiln::checkpoint::digest_of(required(scene, "The scene").contents);
  });
}

kiln_status kiln_scene_find_checkpoint(const kiln_scene* scene, const char* const* paths,
                                       size_t count, size_t* index) {
  return guarded([&] {
    const Scene& contents = required(scene, "The scene").contents;
    size_t& found = required(index, "The result") = 0;
    if (count == 0) return;
    const std::span files(&required(paths, "The paths"), count);
    const auto fingerprint = kiln::checkpoint::fingerprint_of(contents, {});
    while (found < count &&
           !kiln::checkpoint::CheckpointFile::is_of(&required(files[found], "A path"), fingerprint))
      ++found;
  });
}
