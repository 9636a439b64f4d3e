#pragma once

// Geometry as kernels read it, and as tracers are given it.

#include "engine/base/bulk.h"
#include "engine/geometry/geometry.h"
#include "kernel/data/primitives.h"

namespace kiln::geometry {

// Both arrays have an equal run for each state, as in in_state().
struct Primitives {
  Bulk<kernel::Vertex> vertices;
  Bulk<kernel::Primitive> records;
  uint32_t states = 1;

  size_t count() const { return records.size() / states; }
};

constexpr size_t kMaxPrimitives = size_t{1} << 30;

// Throws if `count`, which is of one mesh or of the whole scene, is past that limit.
void check_primitive_count(size_t count);

Primitives primitives_of(const Geometry& geometry);

}  // namespace kiln::geometry
