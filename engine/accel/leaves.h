#pragma once

// The tracer's own copy of the primitives, with all that a ray needs in one record.

#include "engine/accel/box.h"
#include "engine/base/shared.h"
#include "engine/geometry/primitives.h"
#include "kernel/trace/build/leaves.h"

namespace kiln::accel {

// What one tree is built over: a mesh in its own space, or instances merged into world space.
struct TreeContents {
  struct Part {
    Shared<geometry::Primitives> primitives;
    uint32_t instance = kernel::kNone;
    scene::Matrix to_world = scene::kIdentity;
    uint32_t visibility = kernel::kAllRays | kernel::kRaycastRay;

    bool operator==(const Part&) const = default;
    kernel::LeafOwner owner() const;
  };

  std::vector<Part> parts;
  uint32_t states = 1;  // That rays can meet.
  bool operator==(const TreeContents&) const = default;
};

size_t leaf_count(const TreeContents& contents);

// One that cannot be hit gets the item kNone.
inline Reference reference_to(uint32_t item, const kernel::PrimitiveBounds& primitive) {
  return Reference::to(primitive.can_be_hit() ? item : kernel::kNone, primitive.bounds());
}

// One for each primitive, numbered in the order of the parts.
Bulk<Reference> references_to(const TreeContents& contents);

// The leaves are an equal run for each state. This writes some, from `first` on, with each run in a
// tree's `order`. That may leave out primitives, whose places at the end of the run stay empty.
void write_leaves(const TreeContents& contents, std::span<const uint32_t> order, size_t first,
                  std::span<kernel::LeafTriangle> out);

}  // namespace kiln::accel
