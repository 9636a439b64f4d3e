#pragma once

#include <functional>

#include "engine/render/attribute_store.h"
#include "engine/render/texture_store.h"
#include "kernel/closure/phase.h"
#include "kernel/geometry/surface.h"

namespace kiln {

// Runs programs on the host, for what must be known before a render. So no GPU has to compile
// another interpreter.
class HostShading {
 public:
  explicit HostShading(MaterialStore::Compiler compile);

  // Takes some of a scene's materials.
  void set_materials(const scene::Scene& scene, const scene::Items<scene::Material>& materials);
  const MaterialStore& materials() const { return materials_; }

  // Lends `use` a view that has the first instance of `object` alone, and no triangles.
  void with_object(const std::shared_ptr<const scene::Mesh>& mesh, const scene::Object& object,
                   const std::stop_token& stop,
                   const std::function<void(const kernel::SceneView&)>& use);

  // Returns the emission.
  static kernel::float3 run(uint32_t program, const kernel::ShadingPoint& point,
                            kernel::Medium* medium = nullptr);

 private:
  std::unique_ptr<Device> host_;
  scene::Scene scene_;  // Those materials and their images.
  kernel::SceneView view_ = {};
  MaterialStore materials_;
  TextureDecoder decoder_;
  TextureStore textures_;
};

}  // namespace kiln
