#pragma once

// Gives glowing meshes their emitters, and decides which of them share those among their copies.

#include <optional>

#include "engine/light/shared_mesh.h"

namespace kiln::light {

class MeshLights {
 public:
  // Builds the meshes that are shared. `sources` must outlive it.
  MeshLights(const LightSources& sources, const EmitterLimits& limits);

  // Adds the emitters for the scene's own trees.
  void add_instances(Lights& lights) const;
  // Once those trees are built, appends the shared meshes and links their copies to them.
  void append_shared(Lights& lights) const;

 private:
  // Instances that differ in nothing but their transforms and their light linking.
  struct Family {
    const EmittingObject* object;
    uint32_t instance_flags;
    size_t sampled_triangles;
    size_t copies = 0;  // That could share.
    std::optional<SharedMesh> shared = {};
  };

  void find_families();
  void share_the_largest();
  bool add_instance(Lights& lights, const EmittingObject& object, uint32_t copy,
                    uint32_t family_index) const;

  const LightSources& sources_;
  EmitterLimits limits_;
  std::vector<Family> families_;
  std::vector<uint32_t> instance_families_;  // kNone for an instance that is not sampled.
  size_t shared_triangles_ = 0;
};

}  // namespace kiln::light
