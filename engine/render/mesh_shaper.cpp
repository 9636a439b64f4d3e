#include "engine/render/mesh_shaper.h"

#include <algorithm>

#include "engine/geometry/derived_attributes.h"
#include "engine/geometry/dicing.h"
#include "engine/geometry/displacement.h"

namespace kiln {
namespace {

using shader::AttributeKey;
using shader::AttributeKind;

// These go by the mesh as it was given.
void store_derived(const std::set<AttributeKey>& keys, scene::Mesh& mesh) {
  for (const AttributeKey& key : keys) {
    if (std::ranges::find(mesh.attributes, key.name, &scene::Attribute::name) !=
        mesh.attributes.end())
      continue;
    if (auto derived = geometry::derived_attribute(mesh, key.name))
      mesh.attributes.push_back(std::move(*derived));
  }
}

void store_undisplaced(const std::set<AttributeKey>& keys, scene::Mesh& mesh) {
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

}  // namespace

void MeshShaper::add_displacements(const scene::Scene& scene, const scene::Object& object,
                                   const scene::Items<scene::Material>& displacing,
                                   Recipe& recipe) const {
  for (const scene::Id id : object.materials) {
    const auto material = displacing.find(id);
    recipe.methods.push_back(material == displacing.end() ? scene::DisplacementMethod::Bump
                                                          : material->second->displacement);
    if (material == displacing.end()) continue;
    const shader::CompiledMaterial& program = displacer_->program_of(id);
    recipe.code.push_back(program.emission.words);
    recipe.numbers.insert(recipe.numbers.end(), program.resources.tables.begin(),
                          program.resources.tables.end());
    for (const scene::Id image : program.resources.images)
      recipe.images.push_back(scene.images.contains(image) ? scene.images.at(image) : nullptr);
  }
  if (!recipe.images.empty()) recipe.texture_settings = TextureSettings::of(scene.settings);
  for (const auto* owned : {&object.attributes, &scene.world.attributes}) {
    for (const scene::Attribute& attribute : *owned)
      recipe.numbers.emplace_back(attribute.values.begin(),
                                  attribute.values.begin() + attribute.components);
  }
  recipe.numbers.emplace_back(object.color.begin(), object.color.end())
      .push_back(float(object.pass_index));
}

scene::Mesh MeshShaper::follow(const Recipe& recipe, const scene::Object& object,
                               const std::stop_token& stop) {
  scene::Mesh mesh = *recipe.mesh;
  store_derived(recipe.attributes, mesh);
  const bool is_smoothed =
      mesh.dicing_levels > 0 && geometry::dices_smooth_and_fine(recipe.blender_version);
  if (mesh.dicing_levels > 0) {
    mesh = geometry::diced(mesh, recipe.blender_version, stop);
    if (is_smoothed && mesh.dicing_curved) mesh = geometry::without_sharp_edges(std::move(mesh));
  } else if (BlenderVersion(recipe.blender_version).has(Behaviour::SplitsSharpEdges)) {
    mesh = geometry::split_at_sharp_edges(mesh);
  }
  if (recipe.methods.empty()) return mesh;
  store_undisplaced(recipe.attributes, mesh);
  const auto methods = geometry::methods_by_triangle(mesh, recipe.methods);
  const std::vector<kernel::float3> offsets = displacer_->offsets(mesh, object, methods, stop);
  if (is_smoothed) mesh = geometry::with_face_normals_on_corners(std::move(mesh));
  if (recipe.mesh->dicing_levels == 0 &&
      BlenderVersion(recipe.blender_version).has(Behaviour::BumpsUndisplacedNormals) &&
      std::ranges::count(methods, scene::DisplacementMethod::Both) > 0)
    mesh = geometry::without_warped_faces(std::move(mesh));
  return geometry::displaced(mesh, offsets, methods, recipe.blender_version);
}

scene::Items<scene::Mesh> MeshShaper::shape(const scene::Scene& scene,
                                            const MaterialStore& materials, bool interactive,
                                            const std::stop_token& stop) {
  const auto compiled = [&](scene::Id id) -> const shader::CompiledMaterial& {
    return materials.compiled(materials.indices().at(id));
  };
  scene::Items<scene::Material> displacing = scene.materials;
  std::erase_if(displacing, [&](const auto& entry) { return !compiled(entry.first).displaces; });
  if (displacing.empty()) {
    displacer_.reset();
  } else {
    if (!displacer_) displacer_ = std::make_unique<Displacer>();
    displacer_->set_materials(scene, displacing);
  }

  scene::Items<scene::Mesh> meshes = scene.meshes;
  std::map<scene::Id, Shaped> shaped;
  // As in Cycles, the first object that shows a mesh shapes it for all.
  for (const auto& [id, object] : scene.objects) {
    if (object->mesh == scene::kNoId || object->transforms.empty() || shaped.contains(object->mesh))
      continue;
    std::shared_ptr<const scene::Mesh>& mesh = meshes.at(object->mesh);
    const bool is_displaced = std::ranges::any_of(
        object->materials, [&](scene::Id material) { return displacing.contains(material); });
    if (mesh->triangle_corners.empty() || (mesh->dicing_levels == 0 && !is_displaced)) continue;

    Recipe recipe;
    recipe.mesh = mesh;
    recipe.blender_version = scene.settings.blender_version;
    if (!interactive) recipe.to_world = object->transforms[0];
    for (const scene::Id material : object->materials) {
      const std::vector<AttributeKey>& keys = compiled(material).resources.attributes;
      recipe.attributes.insert(keys.begin(), keys.end());
    }
    if (is_displaced) add_displacements(scene, *object, displacing, recipe);
    const auto known = shaped_.find(object->mesh);
    mesh = known != shaped_.end() && known->second.recipe == recipe
               ? known->second.mesh
               : std::make_shared<const scene::Mesh>(follow(recipe, *object, stop));
    shaped[object->mesh] = {std::move(recipe), mesh};
  }
  shaped_ = std::move(shaped);
  return meshes;
}

}  // namespace kiln
