#pragma once

// The tracer's own copy of the primitives, with all that a ray needs in one record.

#include "engine/base/shared.h"
#include "engine/geometry/primitives.h"
#include "kernel/data/path.h"
#include "kernel/trace/bvh.h"

namespace kiln::accel {

// What one tree is built over: a mesh in its own space, or instances merged into world space.
struct TreeContents {
  struct Part {
    Shared<geometry::Primitives> primitives;
    uint32_t instance = kernel::kNone;
    scene::Matrix to_world = scene::kIdentity;
    uint32_t visibility = kernel::kAllRays | kernel::kRaycastRay;
    bool operator==(const Part&) const = default;
  };

  std::vector<Part> parts;
  uint32_t states = 1;  // That rays can meet.
  bool operator==(const TreeContents&) const = default;
};

size_t leaf_count(const TreeContents& contents);

// Both give an equal run for each state, with room for every primitive. `order` counts through all
// the parts.
Bulk<kernel::LeafTriangle> leaves_of(const TreeContents& contents);
Bulk<kernel::LeafTriangle> leaves_of(const TreeContents& contents, std::span<const uint32_t> order);

}  // namespace kiln::accel
