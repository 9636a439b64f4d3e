#pragma once

#include <set>

#include "engine/prepare/host_shading.h"
#include "engine/prepare/material_store.h"

namespace kiln {

// All that decides the shape of one mesh or volume.
struct ShapeRecipe {
  Shared<scene::Mesh> given;
  BlenderVersion version = 0;
  bool dices = false;
  std::set<shader::AttributeKey> attributes = {};  // That its materials read.
  std::set<std::string> grids = {};                // That any volume material reads.
  bool has_cubic_voxels = false;
  std::vector<scene::DisplacementMethod> methods = {};  // By slot.
  std::optional<HostObject> displacing = {};
  bool operator==(const ShapeRecipe&) const = default;
};

using ShapeRecipes = std::map<scene::Id, ShapeRecipe>;

// Writes the recipes of the meshes that are diced or displaced, and of volumes. Most edits to
// objects and materials leave these as they were.
class ShapePlanner {
 public:
  static constexpr bool kComparesResults = true;
  struct Inputs {
    Shared<scene::Items<scene::Mesh>> meshes;
    Shared<scene::Items<scene::Object>> objects;
    Shared<Materials> materials;
    ShaderContext context;
    bool follows_moves;  // Otherwise a displaced mesh keeps its shape as it moves.
    bool operator==(const Inputs&) const = default;
  };

  ShapeRecipes make(const Inputs& in, const std::stop_token& stop);

 private:
  void add_displacement(const Inputs& in, const scene::Object& object, ShapeRecipe& recipe,
                        const std::stop_token& stop);

  MaterialCompilers displacements_;
};

}  // namespace kiln
