#pragma once

#include "kernel/nodes/node.h"

namespace kiln::kernel {

struct PositionIfFoundIn {
  float3 position;
  float found;
  float3 otherwise;
};

KERNEL_FN VectorOut position_if_found(const PositionIfFoundIn& in) {
  return {in.found != 0 ? in.position : in.otherwise};
}

struct DisplacedBumpIn {
  float3 normal;
  float3 heights;           // Here, and at the bump's two offsets.
  float3 here, at_x, at_y;  // Where those three were before the mesh was displaced.
};

// The normal that a displacement gives to the surface that it starts from: Mikkelsen 2010 again.
KERNEL_FN VectorOut displaced_bump(const DisplacedBumpIn& in) {
  const float scale = safe_divide(1, largest(abs(in.at_x - in.here)));
  const float3 x = (in.at_x - in.here) * scale, y = (in.at_y - in.here) * scale;
  const float3 gradient = cross(y, in.normal) * (in.heights.y - in.heights.x) +
                          cross(in.normal, x) * (in.heights.z - in.heights.x);
  const float area = dot(cross(x, y), in.normal);
  return {normalize_or(in.normal - gradient * safe_divide(scale, area), in.normal)};
}

}  // namespace kiln::kernel
