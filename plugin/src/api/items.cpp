#include "plugin/src/api/items.h"

#include "engine/base/tasks.h"
#include "engine/scene/check_fields.h"
#include "engine/scene/encoding.h"
#include "engine/scene/fields.h"
#include "engine/scene/validate.h"
#include "plugin/src/api/boundary.h"

namespace kiln::api {
namespace {

using scene::check_limit;
using scene::label;

// Counts are checked against their limits first, so that sizes cannot overflow.
template <typename Element>
Array<Element> copy_of(const std::string& item, const char* field, const void* data, size_t count) {
  if (data == nullptr && count > 0) scene::refuse(item, std::string(field) + " is NULL");
  const std::span bytes(static_cast<const std::byte*>(data), count * sizeof(Element));
  return scene::array_cast<Element>(scene_memory().copy(bytes));
}

template <typename Element>
Array<Element> optional_copy_of(const void* data, size_t count) {
  return data == nullptr ? Array<Element>() : copy_of<Element>("", "", data, count);
}

Array<uint8_t> packed(const float* values, size_t count) {
  const std::shared_ptr<std::byte> block = scene_memory().allocate(count);
  auto* bytes = reinterpret_cast<uint8_t*>(block.get());
  parallel_for(count, size_t{1} << 18, [values, bytes](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      // In this order, NaN becomes 0.
      bytes[i] = static_cast<uint8_t>(std::min(255.0f, std::max(0.0f, values[i] * 255 + 0.5f)));
    }
  });
  return {{bytes, count}, block};
}

scene::Attribute attribute_of(const std::string& owner, const kiln_attribute* given) {
  const kiln_attribute c = complete(given, kiln_attribute_init, "An attribute");
  auto attribute = from_c<scene::Attribute>(c);
  const std::string item = owner + ", " + label("attribute", attribute.name);
  check_limit(item, c.value_count, 4 * scene::kMaxMeshElements, "values");
  attribute.values = copy_of<float>(item, "values", c.values, c.value_count);
  return attribute;
}

template <typename C>
std::vector<scene::Attribute> attributes_of(const std::string& item, const C& owner) {
  check_limit(item, owner.attribute_count, scene::kMaxAttributes, "attributes");
  if (owner.attribute_count > 0 && owner.attributes == nullptr)
    scene::refuse(item, "attributes is NULL");
  std::vector<scene::Attribute> attributes;
  for (const kiln_attribute* attribute : std::span(owner.attributes, owner.attribute_count))
    attributes.push_back(attribute_of(item, attribute));
  return attributes;
}

}  // namespace

scene::Mesh item_of(const kiln_mesh* given) {
  const kiln_mesh c = complete(given, kiln_mesh_init, "The mesh");
  auto mesh = from_c<scene::Mesh>(c);
  const std::string item = label("Mesh", mesh.name);
  size_t face_count = c.triangle_faces == nullptr ? c.triangle_count : c.face_count;
  if (mesh.has_curves()) face_count = c.curve_count;
  check_limit(item, c.vertex_count, scene::kMaxMeshElements, "vertices");
  check_limit(item, c.corner_count, scene::kMaxMeshElements, "corners");
  check_limit(item, c.triangle_count, scene::kMaxTriangles, "triangles");
  check_limit(item, face_count, scene::kMaxMeshElements, "faces");
  check_limit(item, c.curve_count, scene::kMaxMeshElements, "curves");
  check_limit(item, c.edge_count, scene::kMaxMeshElements, "edges");
  check_limit(item, c.motion_steps, scene::kMaxMotionSteps, "motion steps");

  mesh.face_count = face_count;
  mesh.positions = copy_of<scene::Vec3>(item, "positions", c.positions, c.vertex_count);
  mesh.corner_vertices =
      copy_of<uint32_t>(item, "corner_vertices", c.corner_vertices, c.corner_count);
  mesh.triangle_corners =
      copy_of<scene::Index3>(item, "triangle_corners", c.triangle_corners, c.triangle_count);
  mesh.triangle_faces = optional_copy_of<uint32_t>(c.triangle_faces, c.triangle_count);
  mesh.face_slots = optional_copy_of<uint32_t>(c.face_slots, face_count);
  if (c.normal_domain < KILN_DOMAIN_FACE) {
    const size_t count = c.normal_domain == KILN_DOMAIN_POINT ? c.vertex_count : c.corner_count;
    mesh.normals = copy_of<scene::Vec3>(item, "normals", c.normals, count);
  }
  if (c.shape != KILN_SHAPE_TRIANGLES)
    mesh.radii = copy_of<float>(item, "radii", c.radii, c.vertex_count);
  mesh.curve_starts = copy_of<uint32_t>(item, "curve_starts", c.curve_starts, c.curve_count);
  mesh.edges = optional_copy_of<std::array<uint32_t, 2>>(c.edges, c.edge_count);
  const size_t steps = c.motion_steps;
  mesh.motion_positions =
      copy_of<scene::Vec3>(item, "motion_positions", c.motion_positions, steps * c.vertex_count);
  mesh.motion_radii = optional_copy_of<float>(c.motion_radii, steps * mesh.radii.size());
  mesh.motion_normals =
      optional_copy_of<scene::Vec3>(c.motion_normals, steps * mesh.normals.size());
  check_limit(item, c.voxel_file_size, scene::kMaxImageFileBytes, "bytes of file");
  mesh.voxel_file = copy_of<std::byte>(item, "voxel_file", c.voxel_file, c.voxel_file_size);
  mesh.attributes = attributes_of(item, c);
  return scene::validated(std::move(mesh));
}

scene::Image item_of(const kiln_image* given) {
  const kiln_image c = complete(given, kiln_image_init, "The image");
  scene::Image image = scene::validated(from_c<scene::Image>(c));
  const std::string item = label("Image", image.name);
  scene::check_number(item, "pixel_format", c.pixel_format, {0, KILN_PIXELS_FLOATS});
  const size_t count = c.pixels == nullptr ? 0 : size_t{4} * c.width * c.height;
  if (count == 0) {
    check_limit(item, c.file_size, scene::kMaxImageFileBytes, "bytes of file");
    image.file = copy_of<std::byte>(item, "file", c.file, c.file_size);
  } else if (c.pixel_format == KILN_PIXELS_BYTES) {
    image.bytes = optional_copy_of<uint8_t>(c.pixels, count);
  } else if (c.pixel_format == KILN_PIXELS_BYTES_AS_FLOATS) {
    image.bytes = packed(static_cast<const float*>(c.pixels), count);
  } else {
    image.floats = optional_copy_of<float>(c.pixels, count);
  }
  return image;
}

scene::Object item_of(const kiln_object* given) {
  const kiln_object c = complete(given, kiln_object_init, "The object");
  auto object = from_c<scene::Object>(c);
  const std::string item = label("Object", object.name);
  check_limit(item, c.material_count, scene::kMaxSlots, "material slots");
  check_limit(item, c.instance_count, scene::kMaxInstances, "instances");
  if (c.material_count > 0 && c.materials == nullptr) scene::refuse(item, "materials is NULL");
  object.materials.assign(c.materials, c.materials + c.material_count);
  object.transforms = copy_of<scene::Matrix>(item, "transforms", c.transforms, c.instance_count);
  object.random_ids = optional_copy_of<uint32_t>(c.random_ids, c.instance_count);
  check_limit(item, c.motion_steps, scene::kMaxMotionSteps, "motion steps");
  object.motion_transforms = copy_of<scene::Matrix>(item, "motion_transforms", c.motion_transforms,
                                                    c.motion_steps * c.instance_count);
  object.attributes = attributes_of(item, c);
  return scene::validated(std::move(object));
}

scene::Material item_of(const kiln_material* given) {
  return validated(from_c<scene::Material>(complete(given, kiln_material_init, "The material")));
}

scene::Light item_of(const kiln_light* given) {
  return validated(from_c<scene::Light>(complete(given, kiln_light_init, "The light")));
}

scene::World item_of(const kiln_world* given) {
  const kiln_world c = complete(given, kiln_world_init, "The world");
  auto world = from_c<scene::World>(c);
  world.attributes = attributes_of("World", c);
  return validated(std::move(world));
}

scene::Camera item_of(const kiln_camera* given) {
  const kiln_camera c = complete(given, kiln_camera_init, "The camera");
  auto camera = from_c<scene::Camera>(c);
  check_limit("Camera", c.motion_steps, scene::kMaxMotionSteps, "motion steps");
  check_limit("Camera", c.shutter_curve_size, scene::kMaxShutterCurve, "shutter curve values");
  camera.motion_transforms =
      copy_of<scene::Matrix>("Camera", "motion_transforms", c.motion_transforms, c.motion_steps);
  camera.shutter_curve = optional_copy_of<float>(c.shutter_curve, c.shutter_curve_size);
  return validated(std::move(camera));
}

void lend_arrays(const scene::Camera& camera, kiln_camera& lent) {
  lent.motion_steps = camera.motion_transforms.size();
  lent.motion_transforms = reinterpret_cast<const float*>(camera.motion_transforms.data());
  lent.shutter_curve_size = camera.shutter_curve.size();
  lent.shutter_curve = camera.shutter_curve.data();
}

scene::Settings item_of(const kiln_settings* given) {
  return validated(from_c<scene::Settings>(complete(given, kiln_settings_init, "The settings")));
}

}  // namespace kiln::api

using namespace kiln;
using api::give_defaults;

void kiln_attribute_init(kiln_attribute* attribute, size_t size) {
  give_defaults<scene::Attribute>(attribute, size);
}

void kiln_mesh_init(kiln_mesh* mesh, size_t size) { give_defaults<scene::Mesh>(mesh, size); }

void kiln_image_init(kiln_image* image, size_t size) { give_defaults<scene::Image>(image, size); }

void kiln_material_init(kiln_material* material, size_t size) {
  give_defaults<scene::Material>(material, size);
}

void kiln_light_init(kiln_light* light, size_t size) { give_defaults<scene::Light>(light, size); }

void kiln_object_init(kiln_object* object, size_t size) {
  give_defaults<scene::Object>(object, size);
}

void kiln_world_init(kiln_world* world, size_t size) { give_defaults<scene::World>(world, size); }

void kiln_camera_init(kiln_camera* camera, size_t size) {
  give_defaults<scene::Camera>(camera, size);
}

void kiln_settings_init(kiln_settings* settings, size_t size) {
  give_defaults<scene::Settings>(settings, size);
}
