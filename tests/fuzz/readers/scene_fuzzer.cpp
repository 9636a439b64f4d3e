// A .kiln file is either refused with an Error, or gives a scene that is safe to index.

#include "engine/base/error.h"
#include "engine/scene/scene_file.h"
#include "tests/fuzz/readers/input_file.h"
#include "tests/unit/scene/sample_scene.h"

namespace kiln::scene {
namespace {

Scene seed_scene() {
  Scene scene = sample_scene();
  Mesh moving = quad();
  moving.face_slots = {1};
  moving.edges = {{0, 1}, {2, 3}};
  moving.normal_domain = Domain::Point;
  moving.normals = std::vector<Vec3>(4, {0, 0, 1});
  moving.motion_steps = 2;
  moving.motion_positions = moving.motion_normals = std::vector<Vec3>(8, {0, 1, 0});
  put(scene.meshes, 8, moving);
  Mesh hair;
  hair.shape = Shape::Ribbons;
  hair.positions = moving.positions;
  hair.radii = {1, 1, 1, 1};
  hair.curve_starts = {0, 2};
  put(scene.meshes, 9, hair);
  Object crowd;
  crowd.mesh = 9;
  crowd.transforms = {kIdentity, kIdentity};
  crowd.random_ids = {1, 2};
  crowd.attributes = {{.name = "Age", .domain = Domain::Instance, .values = {3, 4}}};
  crowd.motion_steps = 2;
  crowd.motion_transforms = std::vector(4, kIdentity);
  put(scene.objects, 1, crowd);
  scene.camera.motion_transforms = {kIdentity, kIdentity};
  scene.camera.shutter_curve = {0, 1};
  return scene;
}

void require(bool holds) {
  if (!holds) std::abort();
}

void check_indices(const Mesh& mesh) {
  for (const Index3& corners : mesh.triangle_corners) {
    for (const uint32_t corner : corners) {
      require(corner < mesh.corner_vertices.size());
      require(mesh.corner_vertices[corner] < mesh.positions.size());
    }
  }
  for (const uint32_t face : mesh.triangle_faces)
    require(mesh.face_slots.empty() || face < mesh.face_slots.size());
  for (const auto& [from, to] : mesh.edges) require(std::max(from, to) < mesh.positions.size());
  for (size_t curve = 0; has_curves(mesh) && curve < mesh.curve_starts.size(); ++curve) {
    require(mesh.curve_starts[curve] <= curve_end(mesh, curve));
    require(curve_end(mesh, curve) <= mesh.radii.size());
  }
  require(mesh.motion_positions.size() == mesh.motion_steps * mesh.positions.size());
}

void read(const std::string& path) {
  Scene scene;
  try {
    scene = load_scene(path);
    check_references(scene);
  } catch (const Error&) {
    return;
  }
  for (const auto& [id, mesh] : scene.meshes) check_indices(*mesh);
  const std::vector<std::byte> saved = encoded(scene);
  require(encoded(decode_scene(saved)) == saved);
}

}  // namespace
}  // namespace kiln::scene

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  save_scene(kiln::scene::seed_scene(), "scene_fuzzer.seed");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  kiln::scene::read(kiln::input_file({data, size}, true));
  return 0;
}
