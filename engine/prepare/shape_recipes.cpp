#include "engine/prepare/shape_recipes.h"

#include <algorithm>

namespace kiln {
namespace {

std::set<std::string> grids_read_by(const Materials& materials) {
  std::set<std::string> names;
  for (const Shared<shader::CompiledMaterial>& material : materials.compiled) {
    if ((material->record.programs.flags & kernel::kHasVolume) == 0) continue;
    for (const shader::AttributeKey& key : material->resources.attributes) names.insert(key.name);
  }
  return names;
}

}  // namespace

void ShapePlanner::add_displacement(const Inputs& in, const scene::Object& object,
                                    ShapeRecipe& recipe, const std::stop_token& stop) {
  std::vector<Shared<shader::CompiledMaterial>> programs(object.materials.size());
  recipe.methods.assign(programs.size(), scene::DisplacementMethod::Bump);
  for (size_t slot = 0; slot < programs.size(); ++slot) {
    if (!in.materials->of(object.materials[slot])->displaces) continue;
    const Shared<scene::Material>& material = in.materials->items->at(object.materials[slot]);
    recipe.methods[slot] = material->displacement;
    programs[slot] = displacements_.try_emplace(material).first->second.update(
        {material, recipe.version, in.materials->cached_images, shader::compile_displacement},
        stop);
  }
  recipe.displacing = HostObject::of(object, in.follows_moves, std::move(programs), in.context);
}

ShapeRecipes ShapePlanner::make(const Inputs& in, const std::stop_token& stop) {
  keep_only(displacements_, *in.materials->items | std::views::values);
  ShapeRecipes recipes;
  const std::set<std::string> grids = grids_read_by(*in.materials);
  for (const auto& [id, mesh] : *in.meshes) {
    if (geometry::is_volume(*mesh))
      recipes.emplace(id, ShapeRecipe{.given = mesh,
                                      .version = in.context.version,
                                      .grids = grids,
                                      .has_cubic_voxels =
                                          (in.materials->all_flags & kernel::kCubicVoxels) != 0});
  }
  // As in Cycles, the first object that shows a mesh shapes it for all.
  for (const auto& [id, object] : *in.objects) {
    if (object->mesh == scene::kNoId || object->transforms.empty() ||
        recipes.contains(object->mesh))
      continue;
    const scene::Mesh& mesh = *in.meshes->at(object->mesh);
    const bool is_displaced = std::ranges::any_of(object->materials, [&](scene::Id material) {
      return in.materials->of(material)->displaces;
    });
    const bool dices = mesh.cage || mesh.dicing_levels > 0;
    if (mesh.triangle_corners.empty() || (!dices && !is_displaced)) continue;

    ShapeRecipe recipe = {
        .given = in.meshes->at(object->mesh), .version = in.context.version, .dices = dices};
    for (const scene::Id material : object->materials) {
      const std::vector<shader::AttributeKey>& keys =
          in.materials->of(material)->resources.attributes;
      recipe.attributes.insert(keys.begin(), keys.end());
    }
    if (is_displaced) add_displacement(in, *object, recipe, stop);
    recipes.emplace(object->mesh, std::move(recipe));
  }
  return recipes;
}

}  // namespace kiln
