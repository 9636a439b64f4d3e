#pragma once

#include <span>

#include "engine/base/bulk.h"
#include "engine/scene/items.h"
#include "kernel/data/bvh.h"
#include "kernel/data/path.h"

namespace kiln::geometry {

// A mesh in its own space, or one instance of it that is merged into world space.
struct Part {
  const scene::Mesh* mesh;
  uint32_t instance = kernel::kNone;
  scene::Matrix to_world = scene::kIdentity;
  uint32_t visibility = kernel::kAllRays | kernel::kRaycastRay;
  uint32_t state = 0;  // See state_of().
  bool operator==(const Part&) const = default;
};

struct Triangles {
  Bulk<kernel::Triangle> shapes;
  Bulk<kernel::TriangleNormals> normals;
};

struct StoredTriangle {
  kernel::Triangle shape;
  kernel::TriangleNormals normals;
};

StoredTriangle stored_triangle(const Part& part, size_t index);
Triangles gather_triangles(std::span<const Part> parts);
// Each of `states` equal runs gets the same order.
Triangles reordered(const Triangles& triangles, std::span<const uint32_t> order, size_t states = 1);

}  // namespace kiln::geometry
