#pragma once

// Curves and points are the software tracer's own shapes. The cores find only their boxes.

#include "kernel/hardware/cores.h"
#include "kernel/trace/build/leaves.h"
#include "kernel/trace/traversal.h"

namespace kiln::kernel {

// A ray in the space of an instance, and a primitive whose box it meets.
struct BoxHit {
  float3 origin, direction;
  float t_min, t_max;
  float time;
  uint32_t instance, primitive;
};

// For the ray at this place in a queue of paths or of shadows.
template <Shapes kShapes, typename Queue>
KERNEL_FN TriangleCrossing cross_segment(const SceneView& scene, const BoxHit& box,
                                         const Queue& rays, uint32_t item) {
  const Primitive* primitives = primitive_of(scene, box.instance, 0);
  const auto leaf_at = [&](uint32_t step) {
    return bit_cast<LeafTriangle>(
        segment_leaf_of(box.primitive, load(primitives + step), scene.geometry.vertices));
  };
  MotionSteps steps = {box.primitive, box.primitive, 0};
  if (can_move(kShapes))
    steps = steps_around(load(scene.geometry.motions + box.instance), box.primitive, box.time);
  LeafTriangle leaf = leaf_at(steps.from);
  if (steps.to != steps.from) leaf = blended(leaf, leaf_at(steps.to), steps.share);

  const auto segment = bit_cast<LeafSegment>(leaf);
  TraceRay ray = {};
  ray.origin = box.origin;
  ray.direction = box.direction;
  TriangleCrossing crossing = intersect_segment(ray, segment, box.t_min, box.t_max, [&] {
    return noise_of(load(rays.start + item), load(rays.end + item), box.instance);
  });
  crossing.found =
      crossing.found && !leaves_curve(scene, load(rays.source + item), box.instance, segment);
  return crossing;
}

}  // namespace kiln::kernel
