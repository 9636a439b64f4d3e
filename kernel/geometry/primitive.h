#pragma once

// Finds a primitive by its instance and number, as it is at a time.

#include "kernel/data/scene_view.h"

namespace kiln::kernel {

// The two steps of a deforming primitive that lie around a time, by their numbers in its mesh.
struct MotionSteps {
  uint32_t from, to;
  float share;
};

KERNEL_FN MotionSteps steps_around(const Motion& motion, uint32_t primitive, float time) {
  if (motion.shape_count == 0) return {primitive, primitive, 0};
  const auto [step, share] = between_steps(motion.shape_count, time);
  const uint32_t from = primitive + (step + 1) * motion.stride;
  return {from, from + motion.stride, share};
}

// These two round alike wherever they run. So a vertex lands on the same point for all triangles
// that share it, and shading finds a surface where the tracer's own copy has it.
KERNEL_FN float3 deformed(float3 start, float3 end, float share) {
  return {multiply_add(end.x - start.x, share, start.x),
          multiply_add(end.y - start.y, share, start.y),
          multiply_add(end.z - start.z, share, start.z)};
}

KERNEL_FN float3 merged_position(const Transform& to_world, float3 a) {
  const auto along = [&](const Transform::Row& row) {
    return rounded_product(row.axis.x, a.x) + rounded_product(row.axis.y, a.y) +
           rounded_product(row.axis.z, a.z) + row.offset;
  };
  return {along(to_world.x), along(to_world.y), along(to_world.z)};
}

KERNEL_FN const Primitive* primitive_of(const SceneView& scene, uint32_t instance,
                                        uint32_t primitive) {
  return scene.geometry.primitives +
         (load(&scene.instances[instance].surface).first_primitive + primitive);
}

// In the mesh's space. Only a triangle has the third.
struct Vertices {
  Vertex a, b, c;
};

KERNEL_FN Vertices vertices_of(const SceneView& scene, uint32_t instance, uint32_t primitive,
                               bool is_triangle) {
  const Primitive::Corners corners = load(&primitive_of(scene, instance, primitive)->corners);
  const Vertex* vertices = scene.geometry.vertices;
  return {load(vertices + corners.a), load(vertices + corners.b),
          load(vertices + (is_triangle ? corners.c : corners.a))};
}

KERNEL_OUTLINED Vertices vertices_at(const SceneView* scene, uint32_t instance, uint32_t primitive,
                                     bool is_triangle, float time) {
  const MotionSteps steps = steps_around(load(scene->geometry.motions + instance), primitive, time);
  const Vertices from = vertices_of(*scene, instance, steps.from, is_triangle);
  if (steps.to == steps.from) return from;
  const Vertices to = vertices_of(*scene, instance, steps.to, is_triangle);
  const auto between = [&](const Vertex& start, const Vertex& end) {
    return Vertex{deformed(start.position, end.position, steps.share),
                  multiply_add(end.radius - start.radius, steps.share, start.radius)};
  };
  return {between(from.a, to.a), between(from.b, to.b), between(from.c, to.c)};
}

}  // namespace kiln::kernel
