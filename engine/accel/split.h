#pragma once

#include <span>

#include "engine/accel/box.h"

namespace kiln::accel {

struct Split {
  size_t left_count;
  Box left_centers, right_centers;
};

// Bounds of the doubled centres.
Box center_bounds(std::span<const Reference> references);

// Both reorder at least two references into two sides, neither empty.
// By the surface area heuristic over bins: Wald, "On fast Construction of SAH-based Bounding Volume
// Hierarchies", 2007.
// It may overwrite `scratch`, which is as long as the references.
Split split_by_area(std::span<Reference> references, const Box& centers,
                    std::span<Reference> scratch);
Split split_in_half(std::span<Reference> references, const Box& centers);

}  // namespace kiln::accel
