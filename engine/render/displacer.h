#pragma once

#include "engine/render/attribute_store.h"
#include "engine/render/texture_store.h"

namespace kiln {

// Runs displacement programs. It does so on the host, where the vertices are needed for the BVH,
// so no GPU has to compile another interpreter.
class Displacer {
 public:
  Displacer();

  // Takes the displacing materials of a scene.
  void set_materials(const scene::Scene& scene, const scene::Items<scene::Material>& materials);
  const shader::CompiledMaterial& program_of(scene::Id material) const {
    return materials_.compiled(materials_.indices().at(material));
  }

  // How far each vertex moves, in the mesh's space, for the first instance of `object`. The first
  // displaced triangle that has a vertex decides.
  std::vector<kernel::float3> offsets(const scene::Mesh& mesh, const scene::Object& object,
                                      std::span<const scene::DisplacementMethod> methods,
                                      const std::stop_token& stop);

 private:
  std::unique_ptr<Device> host_;
  scene::Scene scene_;  // Those materials, their images, and one object at a time.
  kernel::SceneView view_ = {};
  MaterialStore materials_;
  TextureDecoder decoder_;
  TextureStore textures_;
};

}  // namespace kiln
