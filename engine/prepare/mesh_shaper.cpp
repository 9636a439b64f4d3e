#include "engine/prepare/mesh_shaper.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/geometry/derived_attributes.h"
#include "engine/geometry/dicing.h"
#include "engine/geometry/displacement.h"
#include "engine/prepare/displacement_offsets.h"
#include "engine/subdivision/tessellation.h"
#include "engine/voxels/dense.h"
#include "engine/voxels/hull.h"
#include "engine/voxels/reader.h"
#include "engine/voxels/velocities.h"

namespace kiln {
namespace {

using shader::AttributeKey;
using shader::AttributeKind;

// These go by the mesh as it was given.
void store_derived(const std::set<AttributeKey>& keys, geometry::Mesh& mesh) {
  for (const AttributeKey& key : keys) {
    if (std::ranges::find(mesh.attributes, key.name, &scene::Attribute::name) !=
        mesh.attributes.end())
      continue;
    if (auto derived = geometry::derived_attribute(mesh, key.name))
      mesh.attributes.push_back(std::move(*derived));
  }
}

void store_undisplaced(const std::set<AttributeKey>& keys, geometry::Mesh& mesh) {
  constexpr auto kGenerated = scene::AttributeRole::Generated;
  if (std::ranges::count(keys, AttributeKind::Generated, &AttributeKey::kind) > 0 &&
      std::ranges::find(mesh.attributes, kGenerated, &scene::Attribute::role) ==
          mesh.attributes.end()) {
    mesh.attributes.push_back(
        geometry::from_positions(mesh, mesh.generated_scale, mesh.generated_offset));
    mesh.attributes.back().role = kGenerated;
  }
  if (keys.contains({AttributeKind::Named, shader::kUndisplaced})) {
    mesh.attributes.push_back(geometry::from_positions(mesh, {1, 1, 1}, {}));
    mesh.attributes.back().name = shader::kUndisplaced;
  }
}

bool is_tessellated(const geometry::Mesh& given) {
  return given.cage && subdivision::can_tessellate(given);
}

bool is_smoothed(const ShapeRecipe& recipe) {
  return recipe.dices && recipe.version.has(Behaviour::SubdividesTwice);
}

// Otherwise a cage's flat faces stay smooth until they are displaced.
bool is_flattened_first(const ShapeRecipe& recipe) {
  return !recipe.displacing || is_smoothed(recipe);
}

geometry::Mesh divided(const geometry::Mesh& given, const ShapeRecipe& recipe,
                       const std::stop_token& stop) {
  if (is_tessellated(given)) {
    geometry::Mesh mesh = subdivision::tessellated(given, recipe.version, stop);
    if (!is_flattened_first(recipe)) return mesh;
    return subdivision::with_flat_faces(std::move(mesh), given);
  }
  if (!recipe.dices)
    return recipe.version.has(Behaviour::SplitsSharpEdges) ? split_at_sharp_edges(given) : given;
  geometry::Mesh mesh = diced(given, recipe.version, stop);
  if (!is_smoothed(recipe) || !mesh.dicing.curved) return mesh;
  return without_sharp_edges(std::move(mesh));
}

geometry::Mesh shaped(geometry::Mesh given, const ShapeRecipe& recipe, HostShading& shading,
                      const std::stop_token& stop) {
  store_derived(recipe.attributes, given);
  geometry::Mesh mesh = divided(given, recipe, stop);
  if (!recipe.displacing) return mesh;
  store_undisplaced(recipe.attributes, mesh);
  const auto methods = methods_by_triangle(mesh, recipe.methods);
  const std::vector<kernel::float3> offsets =
      displacement_offsets(mesh, *recipe.displacing, methods, shading, stop);
  const bool bumps = std::ranges::count(methods, scene::DisplacementMethod::Both) > 0;
  const bool bumps_old_normals = bumps && recipe.version.has(Behaviour::BumpsUndisplacedNormals);
  if (is_smoothed(recipe)) {
    mesh = given.cage && !bumps ? without_sharp_edges(std::move(mesh))
                                : with_face_normals_on_corners(std::move(mesh));
  }
  if (!recipe.dices && bumps_old_normals) mesh = without_warped_faces(std::move(mesh));
  mesh = displaced(mesh, offsets, methods, recipe.version);
  mesh.is_faceted = given.normal_domain == scene::Domain::Face && !is_smoothed(recipe);
  if (!is_tessellated(given) || is_flattened_first(recipe)) return mesh;
  if (!bumps_old_normals) return subdivision::with_flat_faces(std::move(mesh), given);
  return subdivision::with_flat_faces(std::move(mesh), given, methods);
}

std::vector<voxels::Grid> grids_of(const geometry::Volume& volume,
                                   const std::set<std::string>& names,
                                   const std::stop_token& stop) {
  if (volume.grids.empty()) return voxels::read_grids(volume, names, stop);
  std::vector<voxels::Grid> grids;
  for (const scene::Grid& dense : volume.grids) {
    throw_if_stopped(stop);
    if (names.contains(dense.name)) grids.push_back(voxels::sparse_grid(dense, volume.clipping));
  }
  return grids;
}

geometry::Volume filled(geometry::Volume volume, const ShapeRecipe& recipe,
                        const std::stop_token& stop) try {
  std::set<std::string> names = voxels::velocity_names(volume.velocity_name);
  names.insert(recipe.grids.begin(), recipe.grids.end());
  std::vector<voxels::Grid> grids = grids_of(volume, names, stop);
  if (recipe.version.has(Behaviour::VoxelsShiftedByHalf)) {
    for (voxels::Grid& grid : grids) {
      scene::Matrix& m = grid.to_object;
      for (size_t row = 0; row < 12; row += 4) m[row + 3] += (m[row] + m[row + 1] + m[row + 2]) / 2;
    }
  }
  const std::optional<voxels::Grid> velocities =
      voxels::velocities_among(grids, volume.velocity_name);
  std::erase_if(grids, [&](const voxels::Grid& grid) { return !recipe.grids.contains(grid.name); });
  return voxels::with_grids(volume, grids, velocities, recipe.has_cubic_voxels);
} catch (const Error& error) {
  throw_if_stopped(stop);
  const std::string file =
      volume.file.empty() && volume.grids.empty() ? " (" + volume.path + ")" : "";
  volume.failure = "Volume \"" + volume.hull.name + "\"" + file + " is left out: " + error.what();
  return volume;
}

}  // namespace

std::vector<std::string> warnings_of(const geometry::Geometry& shape) {
  const auto* volume = std::get_if<geometry::Volume>(&shape);
  if (volume != nullptr && !volume->failure.empty()) return {volume->failure};
  const auto* mesh = std::get_if<geometry::Mesh>(&shape);
  if (mesh == nullptr || !mesh->cage) return {};
  return {"The shape of \"" + mesh->name +
          "\" is only approximate: this build has no OpenSubdiv for adaptive subdivision"};
}

geometry::Geometry MeshShaper::OneShape::make(const Inputs& recipe,
                                              const std::stop_token& stop) const {
  geometry::Geometry made = geometry::geometry_of(*recipe.given);
  if (const auto* volume = std::get_if<geometry::Volume>(&made))
    return filled(*volume, recipe, stop);
  if (!recipe.dices && !recipe.displacing) return made;
  return shaped(std::get<geometry::Mesh>(std::move(made)), recipe, shading, stop);
}

Geometries MeshShaper::make(const Inputs& in, const std::stop_token& stop) {
  keep_only(shapes_, *in.meshes | std::views::keys);
  Geometries made;
  for (const auto& [id, mesh] : *in.meshes) {
    const auto recipe = in.recipes->find(id);
    made[id] = shapes_.try_emplace(id, shading_)
                   .first->second.update(
                       recipe != in.recipes->end() ? recipe->second : ShapeRecipe{mesh}, stop);
  }
  return made;
}

}  // namespace kiln
