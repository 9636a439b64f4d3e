#pragma once

#include "engine/render/host_shading.h"

namespace kiln {

// Probes volume objects, and the textured volumes in meshes. Steps pass over wisps that are dense
// and thin, which makes them too clear, so such a volume needs smaller steps.
class VolumeSurvey {
 public:
  void begin(const scene::Scene& scene, const MaterialStore& materials);

  // The variance of the extinction over its mean, in a box of the object's space: about the
  // extinction of wisps in clear air, and 0 where it is even.
  float contrast(scene::Id object, kernel::float3 low, kernel::float3 high,
                 const std::stop_token& stop);

 private:
  struct Finding {
    std::shared_ptr<const scene::Object> object;
    std::shared_ptr<const scene::Mesh> mesh;
    float contrast;
  };

  scene::Scene scene_;  // Of the materials, only those whose volumes may vary.
  std::unique_ptr<HostShading> shading_;
  std::map<scene::Id, Finding> findings_;
};

}  // namespace kiln
