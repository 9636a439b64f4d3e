#pragma once

#include <set>

#include "engine/render/displacer.h"

namespace kiln {

// Gives meshes the shape that is traced: diced, then displaced. A mesh is shaped again only when it
// or a displacement of its materials changes.
class MeshShaper {
 public:
  // The scene's meshes, most of them as they are. An `interactive` one keeps its shape as it moves.
  scene::Items<scene::Mesh> shape(const scene::Scene& scene, const MaterialStore& materials,
                                  bool interactive, const std::stop_token& stop);

 private:
  // All that a shape depends on.
  struct Recipe {
    std::shared_ptr<const scene::Mesh> mesh;
    uint32_t blender_version = 0;
    scene::Matrix to_world = {};
    std::set<shader::AttributeKey> attributes;       // That any of its materials read.
    std::vector<scene::DisplacementMethod> methods;  // By slot; empty without displacement.
    std::vector<std::vector<uint32_t>> code;
    std::vector<std::vector<float>> numbers;
    std::vector<std::shared_ptr<const scene::Image>> images;
    TextureSettings texture_settings;
    bool operator==(const Recipe&) const = default;
  };
  struct Shaped {
    Recipe recipe;
    std::shared_ptr<const scene::Mesh> mesh;
  };

  void add_displacements(const scene::Scene& scene, const scene::Object& object,
                         const scene::Items<scene::Material>& displacing, Recipe& recipe) const;
  scene::Mesh follow(const Recipe& recipe, const scene::Object& object,
                     const std::stop_token& stop);

  std::unique_ptr<Displacer> displacer_;
  std::map<scene::Id, Shaped> shaped_;
};

}  // namespace kiln
