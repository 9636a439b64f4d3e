#include "engine/prepare/attribute_store.h"

#include <algorithm>
#include <set>

#include "engine/base/tasks.h"
#include "engine/geometry/derived_attributes.h"
#include "engine/geometry/kernel_types.h"
#include "engine/geometry/splats.h"
#include "engine/geometry/tangents.h"

namespace kiln {
namespace {

using geometry::Geometry;
using shader::AttributeKind;

const scene::Attribute* find_attribute(const Geometry& geometry, const shader::AttributeKey& key) {
  scene::AttributeRole role = scene::AttributeRole::DefaultUv;
  if (key.kind == AttributeKind::Color) role = scene::AttributeRole::DefaultColor;
  if (key.kind == AttributeKind::Generated) role = scene::AttributeRole::Generated;
  if (key.kind == AttributeKind::Named && key.name.empty()) return nullptr;
  const std::vector<scene::Attribute>& all = common_of(geometry).attributes;
  const auto found = std::ranges::find_if(all, [&](const scene::Attribute& attribute) {
    return key.name.empty() ? attribute.role == role : attribute.name == key.name;
  });
  return found == all.end() ? nullptr : &*found;
}

kernel::Domain kernel_domain(const Geometry& geometry, scene::Domain domain) {
  const bool on_points = domain == scene::Domain::Point;
  if (domain == scene::Domain::Voxel) return kernel::Domain::Voxel;
  if (domain == scene::Domain::Whole) return kernel::Domain::Whole;
  if (domain == scene::Domain::Corner) return kernel::Domain::Corner;
  if (std::holds_alternative<geometry::Curves>(geometry))
    return on_points ? kernel::Domain::CurveVertex : kernel::Domain::Curve;
  // A point of a point cloud is its own primitive, as a face can be.
  return on_points && triangles_of(geometry) != nullptr ? kernel::Domain::Point
                                                        : kernel::Domain::Face;
}

std::vector<std::set<uint32_t>> materials_by_mesh(const geometry::InstanceTable& table) {
  std::vector<std::set<uint32_t>> used(table.meshes.size());
  for (const geometry::PlacedObject& placed : table.placed) {
    if (placed.mesh == kernel::kNone) continue;
    for (const uint32_t material : table.materials_of(placed)) used[placed.mesh].insert(material);
  }
  return used;
}

std::optional<scene::Attribute> derived_for(const Geometry& geometry,
                                            const shader::AttributeKey& key) {
  // Kernels take missing Generated coordinates from the position, which slides under motion blur.
  const geometry::Mesh* mesh = triangles_of(geometry);
  if (key.kind == AttributeKind::Generated && mesh != nullptr && !mesh->motion_positions.empty())
    return from_positions(*mesh, mesh->generated_scale, mesh->generated_offset);
  return derived_attribute(geometry, key.name);
}

}  // namespace

AttributeNeeds AttributeNeeds::of(std::span<const Shared<shader::CompiledMaterial>> materials,
                                  const std::vector<shader::AttributeKey>& keys) {
  AttributeNeeds needs = {keys, {}, {}};
  for (const Shared<shader::CompiledMaterial>& material : materials) {
    std::vector<uint32_t>& ids = needs.by_material.emplace_back();
    for (const shader::AttributeKey& key : material->resources.attributes) {
      const auto found = std::ranges::find(keys, key);
      if (found != keys.end()) ids.push_back(found - keys.begin());
    }
    if (material->resources.reads_other_objects)
      needs.of_every_mesh.insert(needs.of_every_mesh.end(), ids.begin(), ids.end());
  }
  return needs;
}

kernel::Attribute AttributeStore::Upload::make(const Inputs& in, const std::stop_token& /*stop*/) {
  const auto& [geometry, key, version] = in;
  const scene::Attribute* stand_in =
      find_attribute(*geometry, {AttributeKind::Named, key.stored_as});
  const scene::Attribute* source = stand_in != nullptr ? stand_in : find_attribute(*geometry, key);
  const auto* points = std::get_if<geometry::Points>(geometry.get());
  if (source == nullptr && key.name == geometry::kSplatRadiance && points != nullptr &&
      points->are_splats) {
    values.upload(geometry::Splats(*points).colors());
    return {values.as<float>(), kernel::Domain::SplatColor, 3};
  }
  if (stand_in != nullptr ||
      (key.kind != AttributeKind::Tangent && key.kind != AttributeKind::TangentSign)) {
    const auto derived = source == nullptr ? derived_for(*geometry, key) : std::nullopt;
    if (derived) source = &*derived;
    if (source == nullptr) return {};
    return {values.upload(source->values.span()), kernel_domain(*geometry, source->domain),
            source->components};
  }
  const geometry::Mesh* mesh = triangles_of(*geometry);
  const bool has_map = source != nullptr
                           ? source->components >= 2 && source->domain != scene::Domain::Whole
                           : key.name.empty();
  if (mesh == nullptr || !has_map) return {};
  std::vector<geometry::Tangent> tangents = triangle_tangents(*mesh, source, version);
  if (key.kind == AttributeKind::TangentSign) {
    for (geometry::Tangent& tangent : tangents) tangent = {tangent[3], tangent[3], tangent[3], 1};
  }
  values.upload(tangents);
  return {values.as<float>(), kernel::Domain::TriangleCorner, 4};
}

void AttributeStore::MeshData::upload_indices(const geometry::Mesh& mesh, kernel::Domain domain) {
  const auto upload_once = [](Buffer& buffer, const auto& array) {
    if (buffer.bytes() == 0) buffer.upload(array.span());
  };
  if (domain == kernel::Domain::Face) upload_once(faces, mesh.triangle_faces);
  if (domain == kernel::Domain::Point) upload_once(vertices, mesh.corner_vertices);
  if (domain == kernel::Domain::Point || domain == kernel::Domain::Corner)
    upload_once(corners, mesh.triangle_corners);
}

kernel::Flow AttributeStore::MeshData::flow_of(const Geometry& geometry) {
  const auto* volume = std::get_if<geometry::Volume>(&geometry);
  if (volume == nullptr || volume->velocities.empty()) return {};
  if (velocities.bytes() == 0) velocities.upload(volume->velocities.span());
  return {velocities.as<float>(), volume->times[0], volume->times[1]};
}

MeshAttributes AttributeStore::make(const Inputs& in, const std::stop_token& stop) {
  const std::vector<geometry::StoredGeometry>& meshes = in.instances->meshes;
  const std::vector<shader::AttributeKey>& keys = in.needs.keys;
  keep_only(meshes_, meshes | std::views::transform(&geometry::StoredGeometry::geometry));
  std::vector<MeshData*> data;
  for (const geometry::StoredGeometry& mesh : meshes)
    data.push_back(&meshes_.try_emplace(mesh.geometry, device_).first->second);
  const std::vector<std::set<uint32_t>> materials = materials_by_mesh(*in.instances);

  std::vector<kernel::Mesh> records(meshes.size());
  std::vector<kernel::Attribute> table(meshes.size() * keys.size());
  parallel_for_each(meshes.size(), 1 + meshes.size() / 256, [&](size_t index) {
    const Shared<Geometry>& geometry = meshes[index].geometry;
    MeshData& own = *data[index];
    const auto provide = [&](uint32_t id) {
      Product<Upload>& upload = own.attributes.try_emplace(keys[id], device_).first->second;
      const kernel::Attribute& record = table[index * keys.size() + id] =
          *upload.update({geometry, keys[id], in.version}, stop);
      if (const geometry::Mesh* mesh = triangles_of(*geometry);
          mesh != nullptr && record.values != nullptr)
        own.upload_indices(*mesh, record.domain);
    };
    std::ranges::for_each(in.needs.of_every_mesh, provide);
    for (const uint32_t material : materials[index])
      std::ranges::for_each(in.needs.by_material[material], provide);
    records[index] = {.triangle_corners = own.corners.as<kernel::uint3>(),
                      .corner_vertices = own.vertices.as<uint32_t>(),
                      .triangle_faces = own.faces.as<uint32_t>(),
                      .generated_scale = to_kernel(common_of(*geometry).generated_scale),
                      .generated_offset = to_kernel(common_of(*geometry).generated_offset),
                      .flow = own.flow_of(*geometry)};
  });
  return {records_.upload(records), table_.upload(table)};
}

}  // namespace kiln
