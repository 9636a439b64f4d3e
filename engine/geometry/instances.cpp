#include "engine/geometry/instances.h"

#include <algorithm>
#include <numeric>

#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "engine/geometry/poses.h"
#include "engine/scene/matrix.h"

namespace kiln::geometry {
namespace {

// Copies of shared meshes are merged too, up to this many extra triangles: one level is faster to
// trace than two, and this many cost little to build.
constexpr size_t kCopiedTriangles = 1 << 20;

std::vector<bool> meshes_to_merge(const InstanceTable& table) {
  std::vector<size_t> uses(table.meshes.size(), 0);
  for (const PlacedObject& placed : table.placed) {
    if (placed.mesh != kernel::kNone) uses[placed.mesh] += placed.object->transforms.size();
  }
  const auto copies = [&](size_t mesh) {
    return (std::max<size_t>(uses[mesh], 1) - 1) * table.meshes[mesh]->triangle_corners.size();
  };
  std::vector<size_t> order(uses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, copies);
  std::vector<bool> merged(uses.size(), false);
  size_t total = 0;
  for (const size_t mesh : order) {
    total += copies(mesh);
    merged[mesh] = total <= kCopiedTriangles;
  }
  return merged;
}

kernel::Instance place(const scene::Matrix& to_world, kernel::Instance instance, bool may_merge) {
  std::optional<scene::Matrix> to_object = scene::inverse(to_world);
  if (!to_object) {
    scene::Matrix thickened = to_world;
    for (const size_t diagonal : {0, 5, 10}) thickened[diagonal] += 1e-6f;
    to_object = scene::inverse(thickened);
    instance.surface.flags |= kernel::kMerged;
  }
  if (!may_merge) instance.surface.flags &= ~kernel::kMerged;
  if (scene::determinant(to_world) < 0) instance.surface.flags |= kernel::kMirrored;
  instance.to_world = {to_kernel(to_world)};
  instance.to_object = {to_kernel(to_object.value_or(scene::kIdentity))};
  return instance;
}

bool is_point(const scene::Matrix& m) {
  const kernel::Transform rows = to_kernel(m);
  return is_zero(rows.x.axis) && is_zero(rows.y.axis) && is_zero(rows.z.axis);
}

bool moves(const scene::Object& object, size_t instance) {
  for (size_t i = instance; i < object.motion_transforms.size(); i += object.transforms.size()) {
    if (object.motion_transforms[i] != object.transforms[instance]) return true;
  }
  return false;
}

void add_motions(InstanceTable& table) {
  for (const auto& [object, first_instance, mesh] : table.placed) {
    if (mesh == kernel::kNone) continue;
    const uint32_t shape_count = table.meshes[mesh]->motion_steps;
    if (shape_count == 0 && object->motion_steps == 0) continue;
    table.motions.resize(table.instances.size());
    std::vector<scene::Matrix> steps(object->motion_steps);
    for (size_t i = 0; i < object->transforms.size(); ++i) {
      kernel::Motion& motion = table.motions[first_instance + i];
      motion.shape_count = shape_count;
      if (!moves(*object, i)) continue;
      for (size_t step = 0; step < steps.size(); ++step)
        steps[step] = object->motion_transforms[step * object->transforms.size() + i];
      motion.first_pose = table.poses.size();
      motion.pose_count = steps.size();
      table.poses.resize(table.poses.size() + steps.size());
      take_apart(steps, std::span(table.poses).last(steps.size()));
    }
  }
}

}  // namespace

InstanceTable spread_instances(const scene::Scene& scene,
                               const std::map<scene::Id, uint32_t>& material_indices,
                               bool merge_static) {
  InstanceTable table;
  std::map<scene::Id, uint32_t> mesh_indices;
  for (const auto& [id, mesh] : scene.meshes) {
    mesh_indices.emplace_hint(mesh_indices.end(), id, table.meshes.size());
    table.meshes.push_back(mesh.get());
  }

  std::vector<uint32_t> first_materials;
  size_t count = 0;
  for (const auto& [id, object] : scene.objects) {
    table.placed.push_back(
        {object.get(), uint32_t(count),
         object->mesh == scene::kNoId ? kernel::kNone : mesh_indices.at(object->mesh)});
    count += object->transforms.size();
    const auto& [red, green, blue, alpha] = object->color;
    table.objects.push_back({{red, green, blue},
                             alpha,
                             float(object->pass_index),
                             1 / (1 - std::min(object->terminator_shading_offset, 1.0f) / 2),
                             object->visibility & scene::kAllRays});
    first_materials.push_back(table.slot_materials.size());
    for (const scene::Id material : object->materials)
      table.slot_materials.push_back(material_indices.at(material));
    if (object->materials.empty())
      table.slot_materials.push_back(material_indices.at(scene::kNoId));
  }

  const std::vector<bool> merged =
      merge_static ? meshes_to_merge(table) : std::vector<bool>(table.meshes.size(), false);
  table.instances.resize(count);
  add_motions(table);
  const bool blurs = scene.settings.motion_blur;
  parallel_for_each(table.placed.size(), 256, [&](size_t index) {
    const PlacedObject& placed = table.placed[index];
    const scene::Object& object = *placed.object;
    kernel::Instance shared = {};
    shared.surface = {
        first_materials[index], uint32_t(std::max<size_t>(object.materials.size(), 1) - 1),
        placed.mesh != kernel::kNone && merged[placed.mesh] ? kernel::kMerged : 0U, placed.mesh};
    shared.identity = {uint32_t(index), kernel::kNone, 0, object.terminator_geometry_offset};
    const uint32_t own_random_id = random_id_of(object.name);
    const scene::Mesh* mesh = placed.mesh != kernel::kNone ? table.meshes[placed.mesh] : nullptr;
    const bool has_pieces = mesh != nullptr && mesh->shape != scene::Shape::Triangles;
    const bool deforms = mesh != nullptr && mesh->motion_steps != 0;
    parallel_for_each(object.transforms.size(), 4096, [&](size_t i) {
      kernel::Instance& instance = table.instances[placed.first_instance + i];
      const bool is_blurred = blurs && (deforms || moves(object, i));
      instance = place(object.transforms[i], shared, !has_pieces && !deforms && !is_blurred);
      if (is_point(object.transforms[i]) && !(blurs && moves(object, i)))
        instance.surface.flags = kernel::kVanished;
      instance.surface.flags |=
          (has_pieces ? kernel::kPieces : 0U) | (is_blurred ? kernel::kBlurred : 0U);
      instance.identity.random =
          as_random(object.random_ids.empty() ? own_random_id : object.random_ids[i]);
    });
  });
  return table;
}

}  // namespace kiln::geometry
