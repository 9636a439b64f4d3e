#pragma once

// Where an emitting triangle is, when its emitter does not say: it moves, or its mesh is shared.

#include "kernel/geometry/surface.h"

namespace kiln::kernel {

KERNEL_FN Emitter::Shape placed_triangle(const ShadingPoint& point, Emitter::Shape shape) {
  const WorldTriangle triangle = world_triangle(point);
  shape.position = triangle.corner;
  shape.instance = point.instance;
  shape.u = triangle.edge_u;
  shape.v = triangle.edge_v;
  shape.axis = outward_normal(point, triangle);
  return shape;
}

// An emitting triangle at a time. The light tree knows it only in the middle of the shutter's time,
// which costs noise but adds no bias, since both strategies ask the same tree.
KERNEL_OUTLINED Emitter::Shape shape_at(const SceneView* scene, Emitter::Shape shape, float time) {
  return placed_triangle(point_in_time(*scene, shape.primitive, shape.instance, time), shape);
}

// In the world's space, and never of the kind Mesh.
KERNEL_FN Emitter emitter_of(const SceneView& scene, LightId light) {
  Emitter emitter =
      load(scene.lights.emitters + (light.is_shared() ? light.triangle : light.emitter));
  if (light.is_shared()) {
    const uint32_t instance = load(&scene.lights.emitters[light.emitter].shape.instance);
    emitter.shape = placed_triangle(
        {.scene = scene, .primitive = emitter.shape.primitive, .instance = instance},
        emitter.shape);
  }
  return emitter;
}

}  // namespace kiln::kernel
