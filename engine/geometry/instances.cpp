#include "engine/geometry/instances.h"

#include <algorithm>
#include <numeric>

#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "engine/geometry/poses.h"
#include "engine/geometry/random_ids.h"
#include "engine/scene/matrix.h"

namespace kiln::geometry {
namespace {

constexpr double kFewestCopiedTriangles = 1 << 16;  // They are built in no time.
constexpr double kMostCopiedTriangles = 1 << 20;

std::vector<bool> meshes_to_merge(const InstanceTable& table, size_t copied_triangles) {
  std::vector<size_t> uses(table.meshes.size(), 0);
  for (const PlacedObject& placed : table.placed) {
    if (placed.mesh != kernel::kNone) uses[placed.mesh] += placed.object->transforms.size();
  }
  const auto copies = [&](size_t mesh) {
    const Mesh* triangles = triangles_of(*table.meshes[mesh].geometry);
    return triangles == nullptr || uses[mesh] == 0
               ? 0
               : (uses[mesh] - 1) * triangles->triangle_corners.size();
  };
  std::vector<size_t> order(uses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, copies);
  std::vector<bool> merged(uses.size(), false);
  size_t total = 0;
  for (const size_t mesh : order) {
    total += copies(mesh);
    merged[mesh] = total <= copied_triangles;
  }
  return merged;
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
  for (const auto& [id, object, first_instance, first_material, mesh] : table.placed) {
    if (mesh == kernel::kNone) continue;
    const Primitives& primitives = *table.meshes[mesh].primitives;
    const uint32_t shape_count = primitives.states - 1;
    if (shape_count == 0 && object->motion_steps == 0) continue;
    table.motions.resize(table.instances.size());
    std::vector<scene::Matrix> steps(object->motion_steps);
    for (size_t i = 0; i < object->transforms.size(); ++i) {
      kernel::Motion& motion = table.motions[first_instance + i];
      motion.shape_count = shape_count;
      motion.stride = primitives.count();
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

void place_instances(InstanceTable& table, uint32_t index, bool merges, bool blurs) {
  const PlacedObject& placed = table.placed[index];
  const scene::Object& object = *placed.object;
  const StoredGeometry* mesh = placed.mesh != kernel::kNone ? &table.meshes[placed.mesh] : nullptr;
  const Mesh* triangles = mesh != nullptr ? triangles_of(*mesh->geometry) : nullptr;
  const bool has_segments = mesh != nullptr && triangles == nullptr;
  const bool deforms = mesh != nullptr && mesh->primitives->states > 1;
  const bool is_faceted = triangles != nullptr && triangles->is_faceted;
  kernel::Instance shared = {};
  shared.surface = {.first_material = placed.first_material,
                    .last_slot = uint32_t(table.materials_of(placed).size() - 1),
                    .flags = merges ? kernel::kMerged : 0U,
                    .first_primitive = mesh != nullptr ? mesh->first_primitive : 0};
  shared.identity = {.object = index,
                     .mesh = placed.mesh,
                     .random = as_random(random_id_of(object.name)),
                     .terminator_offset = is_faceted ? 0 : object.terminator_geometry_offset};
  parallel_for_each(object.transforms.size(), 4096, [&](size_t i) {
    kernel::Instance& instance = table.instances[placed.first_instance + i];
    instance = placed_at(object.transforms[i], shared);
    uint32_t& flags = instance.surface.flags;
    const bool is_blurred = blurs && (deforms || moves(object, i));
    if (has_segments || deforms || is_blurred) flags &= ~kernel::kMerged;
    if (is_point(object.transforms[i]) && !(blurs && moves(object, i))) flags = kernel::kVanished;
    flags |= (has_segments ? kernel::kSegments : 0U) | (is_blurred ? kernel::kBlurred : 0U);
    if (!object.random_ids.empty()) instance.identity.random = as_random(object.random_ids[i]);
  });
}

}  // namespace

size_t copied_triangles_worth_merging(double paths) {
  return size_t(
      std::clamp(paths / kPathsWorthATriangle, kFewestCopiedTriangles, kMostCopiedTriangles));
}

kernel::Instance placed_at(const scene::Matrix& to_world, kernel::Instance instance) {
  std::optional<scene::Matrix> to_object = scene::inverse(to_world);
  if (!to_object) {
    scene::Matrix thickened = to_world;
    for (const size_t diagonal : {0, 5, 10}) thickened[diagonal] += 1e-6f;
    to_object = scene::inverse(thickened);
    instance.surface.flags |= kernel::kMerged;
  }
  if (scene::determinant(to_world) < 0) instance.surface.flags |= kernel::kMirrored;
  instance.to_world = {to_kernel(to_world)};
  instance.to_object = {to_kernel(to_object.value_or(scene::kIdentity))};
  return instance;
}

InstanceTable spread_instances(const scene::Items<scene::Object>& objects,
                               const std::map<scene::Id, StoredGeometry>& meshes,
                               const Spreading& spreading) {
  InstanceTable table;
  std::map<scene::Id, uint32_t> mesh_indices = {{scene::kNoId, kernel::kNone}};
  for (const auto& [id, mesh] : meshes) {
    mesh_indices.emplace_hint(mesh_indices.end(), id, table.meshes.size());
    table.meshes.push_back(mesh);
  }

  uint32_t count = 0;
  for (const auto& [id, object] : objects) {
    const uint32_t mesh = mesh_indices.at(object->mesh);
    table.placed.push_back({.id = id,
                            .object = object,
                            .first_instance = count,
                            .first_material = uint32_t(table.slot_materials.size()),
                            .mesh = mesh});
    count += object->transforms.size();
    if (mesh != kernel::kNone && triangles_of(*table.meshes[mesh].geometry) == nullptr)
      table.shapes = kernel::Shapes::Curves;
    const auto& [red, green, blue, alpha] = object->color;
    table.objects.push_back(
        {.color = {red, green, blue},
         .alpha = alpha,
         .pass_index = float(object->pass_index),
         .terminator_frequency = 1 / (1 - std::min(object->terminator_shading_offset, 1.0f) / 2),
         .visibility = object->visibility & scene::kAllRays});
    for (const scene::Id material : object->materials)
      table.slot_materials.push_back(spreading.material_indices.at(material));
    if (object->materials.empty())
      table.slot_materials.push_back(spreading.material_indices.at(scene::kNoId));
  }

  const std::vector<bool> merged = spreading.merges_static
                                       ? meshes_to_merge(table, spreading.copied_triangles)
                                       : std::vector<bool>(table.meshes.size(), false);
  table.instances.resize(count);
  add_motions(table);
  if (spreading.motion_blur && !table.motions.empty()) table.shapes = kernel::Shapes::Moving;
  parallel_for_each(table.placed.size(), 256, [&](size_t index) {
    const uint32_t mesh = table.placed[index].mesh;
    place_instances(table, index, mesh != kernel::kNone && merged[mesh], spreading.motion_blur);
  });
  return table;
}

}  // namespace kiln::geometry
