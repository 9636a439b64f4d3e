#pragma once

// The lower level of the light tree: a glowing mesh's emitters and trees, for all its copies.

#include <array>

#include "engine/light/emitters.h"

namespace kiln::light {

class SharedMesh {
 public:
  // `triangles` are in the mesh's space, and have their trees. There is at least one.
  explicit SharedMesh(Lights triangles);

  struct Copy {
    kernel::Emitter emitter;  // Of the kind Mesh. It has its bounds, and nothing else.
    float intensity;
  };
  // The matrix must not flatten space.
  Copy copy_at(const scene::Matrix& to_world) const;

  struct Place {
    uint32_t first_triangle;  // In triangle_emitters.
    uint32_t root_children;   // In the light tree.
  };
  Place append_to(Lights& lights) const;

 private:
  // Weights of triangles, summed with the outer products of their normals. A transform's effect on
  // the total follows from it: exactly for flat meshes and even scales, and roughly for the rest.
  struct Moments {
    std::array<kernel::float3, 3> rows = {};

    void add(kernel::float3 normal, float weight);
    float total_after(const kernel::Transform& of_normals) const;
  };

  Lights triangles_;
  Moments area_, intensity_;
  float radius_ = 0;  // Around the centre of the tree's root.
};

}  // namespace kiln::light
