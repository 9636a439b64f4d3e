#include "engine/render/displacer.h"

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/device/cpu/cpu_device.h"
#include "engine/geometry/triangles.h"
#include "engine/geometry/vertex_normals.h"
#include "engine/render/view_settings.h"
#include "kernel/shading/interpreter.h"

namespace kiln {
namespace {

using kernel::float3;

// Displacement takes every mesh as smooth.
scene::Mesh shaded_smooth(scene::Mesh mesh) {
  if (mesh.normal_domain != scene::Domain::Face) return mesh;
  std::vector<scene::Vec3> normals;
  for (const float3 normal : geometry::vertex_normals(mesh)) normals.push_back(from_kernel(normal));
  mesh.normal_domain = scene::Domain::Point;
  mesh.normals = std::move(normals);
  return mesh;
}

// For each vertex, three times a triangle plus the corner; kNone if it stays.
std::vector<uint32_t> deciding_corners(const scene::Mesh& mesh,
                                       std::span<const scene::DisplacementMethod> methods) {
  std::vector<uint32_t> corners(mesh.positions.size(), kernel::kNone);
  for (size_t i = methods.size(); i-- > 0;) {
    if (methods[i] == scene::DisplacementMethod::Bump) continue;
    const scene::Index3 vertices = geometry::vertices_of(mesh, i);
    for (size_t k = 0; k < 3; ++k) corners[vertices[k]] = 3 * i + k;
  }
  return corners;
}

// At a corner of the view's only triangle.
float3 offset_at(const kernel::SceneView& view, uint32_t corner) {
  const kernel::Hit hit = {0, corner == 1 ? 1.0f : 0.0f, corner == 2 ? 1.0f : 0.0f, 0};
  const kernel::ShadingPoint point = surface_at(view, hit, 0, {}, 0, {}, 0).point;
  kernel::Closures closures;
  kernel::Counters counters = {};
  kernel::run_program<kernel::Repertoire::Usual>(view.materials[point.material].programs.emission,
                                                 point, closures, &counters);
  const float3 offset = transform_direction(view.instances[0].to_object, closures.emission);
  return is_finite(offset) ? offset : float3{};
}

}  // namespace

Displacer::Displacer()
    : host_(open_cpu_device()),
      materials_(*host_, shader::compile_displacement),
      textures_(*host_) {}

void Displacer::set_materials(const scene::Scene& scene,
                              const scene::Items<scene::Material>& materials) {
  scene_ = {{}, {}, materials, {}, {}, scene.world, scene.camera, scene.settings};
  materials_.update(materials, scene.settings.blender_version, view_);
  for (const scene::Id id : materials_.linked().images) {
    if (const auto image = scene.images.find(id); image != scene.images.end())
      scene_.images.insert(*image);
  }
  TextureDecoder::start({&decoder_}, scene_);
  view_.integrator = kernel_integrator(scene.settings);
  view_.camera = kernel_camera(scene.camera, scene.settings, 1);
}

std::vector<float3> Displacer::offsets(const scene::Mesh& mesh, const scene::Object& object,
                                       std::span<const scene::DisplacementMethod> methods,
                                       const std::stop_token& stop) {
  const auto smooth = std::make_shared<const scene::Mesh>(shaded_smooth(mesh));
  scene::Object alone = object;
  alone.transforms = {object.transforms[0]};
  alone.motion_steps = 0;
  alone.motion_transforms = {};
  for (scene::Id& material : alone.materials) {
    if (!scene_.materials.contains(material)) material = scene::kNoId;
  }
  scene::Scene scene = scene_;
  scene.meshes = {{object.mesh, smooth}};
  scene.objects = {{1, std::make_shared<const scene::Object>(std::move(alone))}};
  const geometry::InstanceTable table =
      geometry::spread_instances(scene, materials_.indices(), false);

  textures_.update(scene_, materials_.linked().images, decoder_, view_, stop);
  kernel::SceneView shared = view_;
  AttributeStore attributes(*host_);
  attributes.update(scene, table, materials_, false, shared);
  shared.instances = table.instances.data();
  shared.objects = table.objects.data();
  shared.slot_materials = table.slot_materials.data();

  const std::vector<uint32_t> corners = deciding_corners(mesh, methods);
  std::vector<float3> offsets(corners.size());
  parallel_for(corners.size(), 1 << 11, [&](size_t begin, size_t end) {
    throw_if_stopped(stop);
    geometry::StoredTriangle stored = {};
    kernel::SceneView view = shared;
    view.bvh.triangles = &stored.shape;
    view.normals = &stored.normals;
    for (size_t vertex = begin; vertex < end; ++vertex) {
      if (corners[vertex] == kernel::kNone) continue;
      stored = geometry::stored_triangle({smooth.get()}, corners[vertex] / 3);
      offsets[vertex] = offset_at(view, corners[vertex] % 3);
    }
  });
  return offsets;
}

}  // namespace kiln
