#include "engine/geometry/instances.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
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

kernel::Instance place(const scene::Matrix& to_world, kernel::Instance instance) {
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

}  // namespace

uint32_t random_id_of(const std::string& name) {
  uint32_t hash = 0;
  for (const char letter : name)
    hash = hash * 37 + static_cast<uint32_t>(int32_t{static_cast<int8_t>(letter)});
  // The final mix of Jenkins' lookup3, on the pair (hash, 0).
  constexpr uint32_t kStart = 0xDEADBEEF + 8 + 13;
  std::array<uint32_t, 3> state = {kStart + hash, kStart, kStart};
  size_t turn = 2;
  for (const int rotation : {14, 11, 25, 16, 4, 14, 24}) {
    const uint32_t previous = state[(turn + 2) % 3];
    state[turn] = (state[turn] ^ previous) - std::rotl(previous, rotation);
    turn = (turn + 1) % 3;
  }
  return state[2];
}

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
                             object->visibility});
    first_materials.push_back(table.slot_materials.size());
    for (const scene::Id material : object->materials)
      table.slot_materials.push_back(material_indices.at(material));
    if (object->materials.empty())
      table.slot_materials.push_back(material_indices.at(scene::kNoId));
  }

  const std::vector<bool> merged =
      merge_static ? meshes_to_merge(table) : std::vector<bool>(table.meshes.size(), false);
  table.instances.resize(count);
  parallel_for_each(table.placed.size(), 256, [&](size_t index) {
    const PlacedObject& placed = table.placed[index];
    const scene::Object& object = *placed.object;
    kernel::Instance shared = {};
    shared.surface = {
        first_materials[index], uint32_t(std::max<size_t>(object.materials.size(), 1) - 1),
        placed.mesh != kernel::kNone && merged[placed.mesh] ? kernel::kMerged : 0U, placed.mesh};
    shared.identity = {uint32_t(index), kernel::kNone, 0, object.terminator_geometry_offset};
    const uint32_t own_random_id = random_id_of(object.name);
    parallel_for_each(object.transforms.size(), 4096, [&](size_t i) {
      kernel::Instance& instance = table.instances[placed.first_instance + i];
      instance = place(object.transforms[i], shared);
      instance.identity.random =
          float(object.random_ids.empty() ? own_random_id : object.random_ids[i]) * 0x1p-32f;
    });
  });
  return table;
}

}  // namespace kiln::geometry
