#include "engine/render/attribute_store.h"

#include <algorithm>
#include <set>

#include "engine/base/tasks.h"
#include "engine/geometry/derived_attributes.h"
#include "engine/geometry/kernel_types.h"
#include "engine/geometry/tangents.h"

namespace kiln {
namespace {

using shader::AttributeKind;

const scene::Attribute* find_attribute(const scene::Mesh& mesh, const shader::AttributeKey& key) {
  scene::AttributeRole role = scene::AttributeRole::DefaultUv;
  if (key.kind == AttributeKind::Color) role = scene::AttributeRole::DefaultColor;
  if (key.kind == AttributeKind::Generated) role = scene::AttributeRole::Generated;
  if (key.kind == AttributeKind::Named && key.name.empty()) return nullptr;
  const auto found = std::ranges::find_if(mesh.attributes, [&](const scene::Attribute& attribute) {
    return key.name.empty() ? attribute.role == role : attribute.name == key.name;
  });
  return found == mesh.attributes.end() ? nullptr : &*found;
}

// A point is its own primitive, as a face can be.
kernel::Domain kernel_domain(const scene::Mesh& mesh, scene::Domain domain) {
  if (domain == scene::Domain::Voxel) return kernel::Domain::Voxel;
  if (domain == scene::Domain::Whole) return kernel::Domain::Whole;
  if (mesh.shape == scene::Shape::Triangles) {
    if (domain == scene::Domain::Point) return kernel::Domain::Point;
    if (domain == scene::Domain::Corner) return kernel::Domain::Corner;
  }
  return mesh.has_curves() && domain == scene::Domain::Point ? kernel::Domain::CurveVertex
                                                             : kernel::Domain::Face;
}

// For each mesh, the materials that some object gives it, and those that read it from afar.
std::vector<std::set<uint32_t>> materials_by_mesh(const geometry::InstanceTable& table,
                                                  const MaterialStore& materials) {
  std::set<uint32_t> from_afar;
  for (const auto& [id, index] : materials.indices()) {
    if (materials.compiled(index).resources.reads_other_objects) from_afar.insert(index);
  }
  std::vector<std::set<uint32_t>> used(table.meshes.size(), from_afar);
  for (const geometry::PlacedObject& placed : table.placed) {
    if (placed.mesh == kernel::kNone) continue;
    for (const scene::Id id : placed.object->materials)
      used[placed.mesh].insert(materials.indices().at(id));
  }
  return used;
}

std::optional<scene::Attribute> derived_for(const scene::Mesh& mesh,
                                            const shader::AttributeKey& key) {
  // Kernels take missing Generated coordinates from the position, which slides under motion blur.
  const bool deforms = mesh.shape == scene::Shape::Triangles && !mesh.motion_positions.empty();
  if (key.kind == AttributeKind::Generated && deforms)
    return geometry::from_positions(mesh, mesh.generated_scale, mesh.generated_offset);
  return geometry::derived_attribute(mesh, key.name);
}

}  // namespace

kernel::Attribute AttributeStore::attribute(const scene::Mesh& mesh,
                                            const shader::AttributeKey& key, MeshData& data,
                                            uint32_t blender_version) {
  const auto [entry, is_new] = data.attributes.try_emplace(key, device_);
  Uploaded& uploaded = entry->second;
  if (!is_new) return uploaded.record;

  const scene::Attribute* stand_in = find_attribute(mesh, {AttributeKind::Named, key.stored_as});
  const scene::Attribute* source = stand_in != nullptr ? stand_in : find_attribute(mesh, key);
  if (stand_in != nullptr || key.kind < AttributeKind::Tangent) {
    const auto derived = source == nullptr ? derived_for(mesh, key) : std::nullopt;
    if (derived) source = &*derived;
    if (source == nullptr) return {};
    uploaded.record = {uploaded.values.upload(source->values.span()),
                       kernel_domain(mesh, source->domain), source->components};
  } else if (mesh.shape == scene::Shape::Triangles &&
             (source != nullptr ? source->components >= 2 && source->domain != scene::Domain::Whole
                                : key.name.empty())) {
    std::vector<geometry::Tangent> tangents =
        geometry::triangle_tangents(mesh, source, blender_version);
    if (key.kind == AttributeKind::TangentSign) {
      for (geometry::Tangent& tangent : tangents) tangent = {tangent[3], tangent[3], tangent[3], 1};
    }
    uploaded.values.upload(tangents);
    return uploaded.record = {uploaded.values.as<float>(), kernel::Domain::TriangleCorner, 4};
  } else {
    return {};
  }

  const auto upload_once = [](Buffer& buffer, const auto& array) {
    if (buffer.bytes() == 0) buffer.upload(array.span());
  };
  if (uploaded.record.domain == kernel::Domain::Face) {
    upload_once(data.faces, mesh.triangle_faces);
  } else {
    upload_once(data.corners, mesh.triangle_corners);
  }
  if (uploaded.record.domain == kernel::Domain::Point)
    upload_once(data.vertices, mesh.corner_vertices);
  return uploaded.record;
}

void AttributeStore::update(const scene::Scene& scene, const geometry::InstanceTable& instances,
                            const MaterialStore& materials, bool uv_pass, kernel::SceneView& view) {
  drop_stale(meshes_, scene.meshes);
  const std::vector<shader::AttributeKey>& keys = materials.linked().attributes;
  const std::vector<std::set<uint32_t>> used = materials_by_mesh(instances, materials);
  // One item may stand under several ids, and is then filled in by one task.
  std::map<MeshData*, std::vector<size_t>> indices;
  size_t count = 0;
  for (const auto& [id, mesh] : scene.meshes)
    indices[&meshes_.try_emplace(mesh, device_).first->second].push_back(count++);
  const std::vector<std::pair<MeshData*, std::vector<size_t>>> tasks(indices.begin(),
                                                                     indices.end());

  std::vector<kernel::Mesh> records(count);
  std::vector<kernel::Attribute> table(count * keys.size());
  parallel_for_each(tasks.size(), 1 + count / 256, [&](size_t task) {
    MeshData& data = *tasks[task].first;
    for (const size_t index : tasks[task].second) {
      const scene::Mesh& mesh = *instances.meshes[index];
      if (uv_pass) {
        table[index * keys.size() + kernel::kDefaultUv] =
            attribute(mesh, keys[kernel::kDefaultUv], data, scene.settings.blender_version);
      }
      for (const uint32_t material : used[index]) {
        for (const shader::AttributeKey& key : materials.compiled(material).resources.attributes) {
          const auto id = static_cast<size_t>(std::ranges::find(keys, key) - keys.begin());
          if (id < keys.size())
            table[index * keys.size() + id] =
                attribute(mesh, key, data, scene.settings.blender_version);
        }
      }
      records[index] = {data.corners.as<kernel::uint3>(), data.vertices.as<uint32_t>(),
                        data.faces.as<uint32_t>(), to_kernel(mesh.generated_scale),
                        to_kernel(mesh.generated_offset)};
    }
  });
  view.meshes = records_.upload(records);
  view.attributes = table_.upload(table);
  view.attribute_count = keys.size();
  properties_.update(scene.world, instances, keys, view);
}

}  // namespace kiln
