#include "plugin/src/api/items.h"

#include "engine/base/tasks.h"
#include "engine/geometry/smooth_normals.h"
#include "engine/scene/check_fields.h"
#include "engine/scene/encoding.h"
#include "engine/scene/limits.h"
#include "engine/scene/validate.h"
#include "plugin/src/api/boundary.h"
#include "plugin/src/api/triangulation.h"

namespace kiln::api {
namespace {

using scene::check_limit;
using scene::label;
using scene::Matrix;
using scene::Vec3;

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

Array<uint8_t> quantized(const float* values, size_t count) {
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
  const kiln_attribute c = copy_in(given, "An attribute");
  const std::string item = owner + ", " + label("attribute", text_of(c.name));
  check_limit(item, c.value_count, 4 * scene::kMaxMeshElements, "values");
  return record_of(c, {.values = copy_of<float>(item, "values", c.values, c.value_count)});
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

std::vector<scene::Grid> grids_of(const std::string& owner, const kiln_mesh& mesh) {
  check_limit(owner, mesh.grid_count, scene::kMaxAttributes, "grids");
  if (mesh.grid_count > 0 && mesh.grids == nullptr) scene::refuse(owner, "grids is NULL");
  std::vector<scene::Grid> grids;
  for (const kiln_grid* given : std::span(mesh.grids, mesh.grid_count)) {
    const kiln_grid c = copy_in(given, "A grid");
    const std::string item = owner + ", " + label("grid", text_of(c.name));
    check_limit(item, c.value_count, 4 * scene::kMaxMeshElements, "values");
    grids.push_back(
        record_of(c, {.values = copy_of<float>(item, "values", c.values, c.value_count)}));
  }
  return grids;
}

Triangulation triangles_of(const std::string& item, const kiln_mesh& c,
                           const Array<Vec3>& positions, const Array<uint32_t>& corner_vertices) {
  if (c.face_starts != nullptr && c.shape == KILN_SHAPE_TRIANGLES) {
    return triangulate(item, {c.face_starts, c.face_count}, corner_vertices.span(),
                       positions.span());
  }
  return {copy_of<scene::Index3>(item, "triangle_corners", c.triangle_corners, c.triangle_count),
          optional_copy_of<uint32_t>(c.triangle_faces, c.triangle_count)};
}

// Validation repairs positions that are not finite, after which the engine would derive other
// normals around them than Blender does.
scene::Mesh validated_with_normals_as_given(scene::Mesh given) {
  const Array<Vec3> positions = given.positions;
  const Array<scene::Index3> triangles = given.triangle_corners;
  scene::Mesh mesh = validated(std::move(given));
  if (mesh.positions.data() == positions.data() || !geometry::lacks_normals(mesh)) return mesh;
  mesh.positions = positions;
  mesh.triangle_corners = triangles;
  mesh.normals = geometry::smooth_normals(mesh);
  return validated(std::move(mesh));
}

}  // namespace

scene::Mesh item_of(const kiln_mesh* given) {
  const kiln_mesh c = copy_in(given, "The mesh");
  const std::string item = label("Mesh", text_of(c.name));
  const bool has_faces = c.triangle_faces != nullptr || c.face_starts != nullptr;
  size_t face_count = has_faces ? c.face_count : c.triangle_count;
  if (c.shape >= KILN_SHAPE_RIBBONS) face_count = c.curve_count;
  check_limit(item, c.vertex_count, scene::kMaxMeshElements, "vertices");
  check_limit(item, c.corner_count, scene::kMaxMeshElements, "corners");
  check_limit(item, c.triangle_count, scene::kMaxTriangles, "triangles");
  check_limit(item, face_count, scene::kMaxMeshElements, "faces");
  check_limit(item, c.curve_count, scene::kMaxMeshElements, "curves");
  check_limit(item, c.edge_count, scene::kMaxMeshElements, "edges");
  check_limit(item, c.motion_steps, scene::kMaxMotionSteps, "motion steps");
  check_limit(item, c.voxel_file_size, scene::kMaxImageFileBytes, "bytes of file");

  size_t normal_count = 0;
  if (c.normal_domain == KILN_DOMAIN_POINT && c.normals != nullptr) normal_count = c.vertex_count;
  if (c.normal_domain == KILN_DOMAIN_CORNER) normal_count = c.corner_count;
  const size_t radius_count = c.shape == KILN_SHAPE_TRIANGLES ? 0 : c.vertex_count;
  const size_t steps = c.motion_steps;
  auto positions = copy_of<Vec3>(item, "positions", c.positions, c.vertex_count);
  auto vertices = copy_of<uint32_t>(item, "corner_vertices", c.corner_vertices, c.corner_count);
  Triangulation triangles = triangles_of(item, c, positions, vertices);
  MeshArrays arrays = {
      .positions = std::move(positions),
      .corner_vertices = std::move(vertices),
      .triangle_corners = std::move(triangles.corners),
      .face_count = static_cast<uint32_t>(face_count),
      .triangle_faces = std::move(triangles.faces),
      .face_slots = optional_copy_of<uint32_t>(c.face_slots, face_count),
      .normals = copy_of<Vec3>(item, "normals", c.normals, normal_count),
      .attributes = attributes_of(item, c),
      .radii = copy_of<float>(item, "radii", c.radii, radius_count),
      .curve_starts = copy_of<uint32_t>(item, "curve_starts", c.curve_starts, c.curve_count),
      .edges = optional_copy_of<std::array<uint32_t, 2>>(c.edges, c.edge_count),
      .motion_positions =
          copy_of<Vec3>(item, "motion_positions", c.motion_positions, steps * c.vertex_count),
      .motion_radii = optional_copy_of<float>(c.motion_radii, steps * radius_count),
      .motion_normals = optional_copy_of<Vec3>(c.motion_normals, steps * normal_count),
      .voxel_file = copy_of<std::byte>(item, "voxel_file", c.voxel_file, c.voxel_file_size),
      .grids = grids_of(item, c),
      .edge_creases = optional_copy_of<float>(c.edge_creases, c.edge_count),
      .vertex_creases = optional_copy_of<float>(c.vertex_creases, c.vertex_count),
  };
  return validated_with_normals_as_given(record_of(c, std::move(arrays)));
}

scene::Image item_of(const kiln_image* given) {
  const kiln_image c = copy_in(given, "The image");
  const std::string item = label("Image", text_of(c.name));
  scene::check_fields(item, c);  // Before the size is used.
  scene::check_number(item, "pixel_format", c.pixel_format, {0, KILN_PIXELS_FLOATS});
  const size_t count = c.pixels == nullptr ? 0 : size_t{4} * c.width * c.height;
  ImageArrays arrays = {
      .file = Array<std::byte>(), .bytes = Array<uint8_t>(), .floats = Array<float>()};
  if (count == 0) {
    check_limit(item, c.file_size, scene::kMaxImageFileBytes, "bytes of file");
    arrays.file = copy_of<std::byte>(item, "file", c.file, c.file_size);
  } else if (c.pixel_format == KILN_PIXELS_BYTES) {
    arrays.bytes = optional_copy_of<uint8_t>(c.pixels, count);
  } else if (c.pixel_format == KILN_PIXELS_BYTES_AS_FLOATS) {
    arrays.bytes = quantized(static_cast<const float*>(c.pixels), count);
  } else {
    arrays.floats = optional_copy_of<float>(c.pixels, count);
  }
  return scene::validated(record_of(c, std::move(arrays)));
}

scene::Object item_of(const kiln_object* given) {
  const kiln_object c = copy_in(given, "The object");
  const std::string item = label("Object", text_of(c.name));
  check_limit(item, c.material_count, scene::kMaxSlots, "material slots");
  check_limit(item, c.instance_count, scene::kMaxInstances, "instances");
  check_limit(item, c.motion_steps, scene::kMaxMotionSteps, "motion steps");
  if (c.material_count > 0 && c.materials == nullptr) scene::refuse(item, "materials is NULL");
  ObjectArrays arrays = {
      .materials = std::vector(c.materials, c.materials + c.material_count),
      .transforms = copy_of<Matrix>(item, "transforms", c.transforms, c.instance_count),
      .random_ids = optional_copy_of<uint32_t>(c.random_ids, c.instance_count),
      .attributes = attributes_of(item, c),
      .motion_transforms = copy_of<Matrix>(item, "motion_transforms", c.motion_transforms,
                                           c.motion_steps * c.instance_count),
  };
  return validated(record_of(c, std::move(arrays)));
}

scene::Material item_of(const kiln_material* given) {
  return validated(record_of(copy_in(given, "The material"), {}));
}

scene::Light item_of(const kiln_light* given) {
  return validated(record_of(copy_in(given, "The light"), {}));
}

scene::World item_of(const kiln_world* given) {
  const kiln_world c = copy_in(given, "The world");
  return validated(record_of(c, {.attributes = attributes_of("World", c)}));
}

scene::Camera item_of(const kiln_camera* given) {
  const kiln_camera c = copy_in(given, "The camera");
  check_limit("Camera", c.motion_steps, scene::kMaxMotionSteps, "motion steps");
  check_limit("Camera", c.shutter_curve_size, scene::kMaxShutterCurve, "shutter curve values");
  CameraArrays arrays = {
      .motion_transforms =
          copy_of<Matrix>("Camera", "motion_transforms", c.motion_transforms, c.motion_steps),
      .shutter_curve = optional_copy_of<float>(c.shutter_curve, c.shutter_curve_size),
  };
  return validated(record_of(c, std::move(arrays)));
}

scene::Settings item_of(const kiln_settings* given) {
  return validated(record_of(copy_in(given, "The settings"), {}));
}

scene::Bake item_of(const kiln_bake* given) {
  const kiln_bake c = copy_in(given, "The bake");
  const size_t count = c.texel_count;
  check_limit("Bake", count, size_t{scene::kMaxResolution} * scene::kMaxResolution, "texels");
  BakeArrays arrays = {
      .triangles = copy_of<uint32_t>("Bake", "triangles", c.triangles, count),
      .weights = copy_of<std::array<float, 2>>("Bake", "weights", c.weights, count),
      .differentials = optional_copy_of<std::array<float, 4>>(c.differentials, count),
      .seeds = optional_copy_of<uint32_t>(c.seeds, count),
  };
  return validated(record_of(c, std::move(arrays)));
}

kiln_camera view_of(const scene::Camera& camera) {
  static_assert(CameraArrays::kCount == 2, "Point the view at the new array");
  auto view = to_c<kiln_camera>(camera);
  view.motion_steps = camera.motion_transforms.size();
  view.motion_transforms = reinterpret_cast<const float*>(camera.motion_transforms.data());
  view.shutter_curve_size = camera.shutter_curve.size();
  view.shutter_curve = camera.shutter_curve.data();
  return view;
}

kiln_settings view_of(const scene::Settings& settings) {
  static_assert(SettingsArrays::kCount == 0, "Point the view at the new array");
  return to_c<kiln_settings>(settings);
}

}  // namespace kiln::api
