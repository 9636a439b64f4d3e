#pragma once

#include "engine/render/host_shading.h"

namespace kiln {

// Runs displacement programs on the host, where the vertices are needed for the BVH.
class Displacer {
 public:
  // Takes the displacing materials of a scene.
  void set_materials(const scene::Scene& scene, const scene::Items<scene::Material>& materials) {
    shading_.set_materials(scene, materials);
  }
  const shader::CompiledMaterial& program_of(scene::Id material) const {
    return shading_.materials().compiled(shading_.materials().indices().at(material));
  }

  // How far each vertex moves, in the mesh's space, for the first instance of `object`. The first
  // displaced triangle that has a vertex decides.
  std::vector<kernel::float3> offsets(const scene::Mesh& mesh, const scene::Object& object,
                                      std::span<const scene::DisplacementMethod> methods,
                                      const std::stop_token& stop);

 private:
  HostShading shading_{shader::compile_displacement};
};

}  // namespace kiln
