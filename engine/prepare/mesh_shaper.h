#pragma once

#include "engine/prepare/shape_recipes.h"

namespace kiln {

using Geometries = std::map<scene::Id, Shared<geometry::Geometry>>;

// What the user should know of a shape that was made from a recipe.
std::vector<std::string> warnings_of(const geometry::Geometry& shape);

// Gives each of the scene's meshes its kind, and the shape that is traced. A mesh is diced and then
// displaced. A volume's grids are read, and one that cannot be read is empty.
class MeshShaper {
 public:
  static constexpr const char* kActivity = "Shaping meshes and volumes";
  struct Inputs {
    Shared<scene::Items<scene::Mesh>> meshes;
    Shared<ShapeRecipes> recipes;
    bool operator==(const Inputs&) const = default;
  };

  explicit MeshShaper(HostShading& shading) : shading_(shading) {}

  Geometries make(const Inputs& in, const std::stop_token& stop);

 private:
  struct OneShape {
    using Inputs = ShapeRecipe;

    HostShading& shading;

    explicit OneShape(HostShading& host) : shading(host) {}
    geometry::Geometry make(const Inputs& recipe, const std::stop_token& stop) const;
  };

  HostShading& shading_;
  std::map<scene::Id, Product<OneShape>> shapes_;
};

}  // namespace kiln
