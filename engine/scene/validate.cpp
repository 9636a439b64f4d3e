#include "engine/scene/validate.h"

#include <algorithm>
#include <cmath>

#include "engine/base/tasks.h"
#include "engine/scene/bake.h"
#include "engine/scene/check_fields.h"
#include "engine/scene/fields.h"

namespace kiln::scene {
namespace {

bool is_finite(const Matrix& matrix) {
  return std::ranges::all_of(matrix, [](float value) { return std::isfinite(value); });
}

// `values` holds one or more runs, each of `width` elements for every instance.
template <typename T>
void keep_instances(Array<T>& values, const std::vector<bool>& kept, size_t width = 1) {
  std::vector<T> remaining;
  for (size_t i = 0; i < values.size(); ++i) {
    if (kept[i / width % kept.size()]) remaining.push_back(values[i]);
  }
  values = std::move(remaining);
}

void drop_instances_that_are_not_finite(Object& object) {
  if (std::ranges::all_of(object.transforms, is_finite) &&
      std::ranges::all_of(object.motion_transforms, is_finite))
    return;
  std::vector<bool> kept(object.transforms.size(), true);
  for (const Array<Matrix>& matrices : {object.transforms, object.motion_transforms}) {
    for (size_t i = 0; i < matrices.size(); ++i) {
      if (!is_finite(matrices[i])) kept[i % kept.size()] = false;
    }
  }
  keep_instances(object.transforms, kept);
  keep_instances(object.motion_transforms, kept);
  keep_instances(object.random_ids, kept);
  for (Attribute& attribute : object.attributes) {
    if (attribute.domain == Domain::Instance)
      keep_instances(attribute.values, kept, attribute.components);
  }
}

void check_camera_pose(const Matrix& m) {
  if (!is_finite(m)) refuse("Camera", "a transform is not finite");
  for (size_t axis = 0; axis < 3; ++axis) {
    if (m[axis] == 0 && m[4 + axis] == 0 && m[8 + axis] == 0) {
      refuse("Camera", "it is scaled to zero, and so has no direction");
    }
  }
}

template <typename Item>
void validate_all(const char* kind, Items<Item>& items) {
  if (items.contains(kNoId)) refuse(kind, "the id must not be 0");
  for (auto& [id, item] : items) item = std::make_shared<const Item>(validated(*item));
}

template <typename Item>
bool is_missing(const Items<Item>& items, Id id) {
  return id != kNoId && !items.contains(id);
}

[[noreturn]] void refuse_missing(const std::string& item, const char* kind, Id id) {
  refuse(item, std::string("its ") + kind + " " + std::to_string(id) + " is not in the scene");
}

}  // namespace

std::string label(const char* kind, const std::string& name) {
  return name.empty() ? kind : kind + (" \"" + name + "\"");
}

void check_limit(const std::string& item, size_t count, size_t limit, const char* things) {
  if (count <= limit) return;
  refuse(item, std::to_string(count) + " " + things + " are more than the limit of " +
                   std::to_string(limit));
}

void check_motion_steps(const std::string& item, size_t steps) {
  if (steps == 1) refuse(item, "motion needs at least 2 steps");
  check_limit(item, steps, kMaxMotionSteps, "motion steps");
}

Image validated(Image image) {
  const std::string item = label("Image", image.name);
  check_fields(item, image);
  for (const size_t count : {image.bytes.size(), image.floats.size()}) {
    if (count == 0 || count == size_t{4} * image.width * image.height) continue;
    refuse(item, std::to_string(count) + " values do not make " + std::to_string(image.width) +
                     " by " + std::to_string(image.height) + " RGBA pixels");
  }
  return image;
}

Material validated(Material material) {
  const std::string item = label("Material", material.name);
  check_fields(item, material);
  check_limit(item, material.graph.size(), kMaxGraphBytes, "bytes of graph");
  return material;
}

Light validated(Light light) {
  check_fields(label("Light", light.name), light);
  return light;
}

Object validated(Object object) {
  const std::string item = label("Object", object.name);
  check_fields(item, object);
  if (object.mesh != kNoId && object.light != kNoId) refuse(item, "it has both a mesh and a light");
  check_limit(item, object.materials.size(), kMaxSlots, "material slots");
  check_limit(item, object.transforms.size(), kMaxInstances, "instances");
  if (!object.random_ids.empty() && object.random_ids.size() != object.transforms.size()) {
    refuse(item, "random_ids must have one entry for each transform");
  }
  check_motion_steps(item, object.motion_steps);
  if (object.motion_transforms.size() != object.motion_steps * object.transforms.size()) {
    refuse(item, "motion_transforms must have one entry for each transform at each step");
  }
  validate_attributes(item, object.attributes,
                      {{Domain::Whole, 1}, {Domain::Instance, object.transforms.size()}});
  drop_instances_that_are_not_finite(object);
  return object;
}

World validated(World world) {
  check_fields("World", world);
  validate_attributes("World", world.attributes, {{Domain::Whole, 1}});
  return world;
}

Camera validated(Camera camera) {
  check_fields("Camera", camera);
  if (camera.left == camera.right || camera.bottom == camera.top) {
    refuse("Camera", "its frame has no area");
  }
  check_camera_pose(camera.to_world);
  check_motion_steps("Camera", camera.motion_transforms.size());
  std::ranges::for_each(camera.motion_transforms, check_camera_pose);
  for (const float open : camera.shutter_curve)
    check_number("Camera", "shutter_curve", open, {0, kAny});
  return camera;
}

Settings validated(Settings settings) {
  check_fields("Settings", settings);
  const Rect border = settings.border;
  if (border.width == 0 || border.height == 0) {
    settings.border = {};
  } else if (uint64_t{border.x} + border.width > settings.width ||
             uint64_t{border.y} + border.height > settings.height) {
    refuse("Settings", "the border reaches outside the frame");
  }
  return settings;
}

Bake validated(Bake bake) {
  check_fields("Bake", bake);
  const size_t count = bake.triangles.size();
  const auto is_optional = [&](size_t size) { return size == 0 || size == count; };
  if (bake.weights.size() != count || !is_optional(bake.differentials.size()) ||
      !is_optional(bake.seeds.size()))
    refuse("Bake", "its arrays must have one entry for each texel");
  parallel_for_each(count, size_t{1} << 18, [&](size_t texel) {
    const auto [u, v] = bake.weights[texel];
    if (std::isfinite(u + v) || bake.triangles[texel] == UINT32_MAX) return;
    refuse("Bake", "the weights of texel " + std::to_string(texel) + " are not finite");
  });
  return bake;
}

Scene validated(Scene scene) {
  validate_all("Mesh", scene.meshes);
  validate_all("Image", scene.images);
  validate_all("Material", scene.materials);
  validate_all("Light", scene.lights);
  validate_all("Object", scene.objects);
  scene.world = validated(scene.world);
  scene.camera = validated(scene.camera);
  scene.settings = validated(scene.settings);
  scene.bake = validated(scene.bake);
  return scene;
}

void check_references(const Scene& scene) {
  size_t instances = 0;
  for (const auto& [id, object] : scene.objects) instances += object->transforms.size();
  check_limit("The scene", instances, kMaxInstances, "instances");
  for (const auto& [id, object] : scene.objects) {
    const auto check = [&name = object->name](const auto& items, const char* kind, Id wanted) {
      if (is_missing(items, wanted)) refuse_missing(label("Object", name), kind, wanted);
    };
    check(scene.meshes, "mesh", object->mesh);
    check(scene.lights, "light", object->light);
    for (const Id material : object->materials) check(scene.materials, "material", material);
  }
  for (const auto& [id, light] : scene.lights) {
    if (is_missing(scene.materials, light->material)) {
      refuse_missing(label("Light", light->name), "material", light->material);
    }
  }
  if (is_missing(scene.materials, scene.world.material)) {
    refuse_missing("World", "material", scene.world.material);
  }
  check_bake(scene);
}

}  // namespace kiln::scene
