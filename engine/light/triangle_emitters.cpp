#include "engine/light/triangle_emitters.h"

#include <algorithm>
#include <optional>

#include "engine/geometry/kernel_types.h"
#include "kernel/geometry/primitive.h"

namespace kiln::light {
namespace {

using kernel::Emitter;

// Null where the triangle is not sampled.
const Emission* emission_of(const EmittingObject& object, uint32_t triangle, uint32_t flags) {
  const size_t slot = object.primitives->records[triangle].corners.label.slot();
  const Emission& emission = object.slots[std::min(slot, object.slots.size() - 1)];
  // An emission program would be run on the triangle as it is in the middle of the shutter's time.
  const bool can_run = emission.is_constant || (flags & kernel::kBlurred) == 0;
  return emission.is_sampled() && can_run ? &emission : nullptr;
}

// Nothing for one without area.
std::optional<Emitter::Shape> triangle_shape(const geometry::Primitives& mesh, uint32_t primitive,
                                             const kernel::Transform& to_world, uint32_t flags) {
  const kernel::Primitive::Corners& corners = mesh.records[primitive].corners;
  const kernel::float3 a = mesh.vertices[corners.a].position;
  const auto edge_to = [&](uint32_t vertex) {
    const kernel::float3 end = mesh.vertices[vertex].position;
    return (flags & kernel::kMerged) != 0
               ? merged_position(to_world, end) - merged_position(to_world, a)
               : transform_direction(to_world, end - a);
  };
  Emitter::Shape shape = {};
  shape.primitive = primitive;
  shape.position = merged_position(to_world, a);
  shape.u = edge_to(corners.b);
  shape.v = edge_to(corners.c);
  shape.axis =
      normalize_or(cross(shape.u, shape.v), {}) * ((flags & kernel::kMirrored) != 0 ? -1.0f : 1.0f);
  if (is_zero(shape.axis) || !is_finite(shape.axis)) return std::nullopt;
  return shape;
}

// Returns its emitter, or kNone.
uint32_t add_triangle(Lights& lights, const EmittingObject& object, const MeshPlacement& placement,
                      uint32_t triangle) {
  const Emission* emission = emission_of(object, triangle, placement.instance_flags);
  if (emission == nullptr) return kernel::kNone;
  const std::optional<Emitter::Shape> shape = triangle_shape(
      *object.primitives, triangle, to_kernel(placement.to_world), placement.instance_flags);
  if (!shape) return kernel::kNone;

  Emitter emitter = {};
  emitter.head.kind = kernel::EmitterKind::Triangle;
  emitter.head.flags = object.visibility | kernel::kHitByRays | kernel::kCastsShadow |
                       (emission->is_sampled_front ? kernel::kEmitsFront : 0U) |
                       (emission->is_sampled_back ? kernel::kEmitsBack : 0U);
  emitter.head.max_bounces = kernel::kNone;
  emitter.source.radiance = kernel::splat(1);
  emitter.shape = *shape;
  emitter.shape.instance = placement.instance;
  emitter.beam.unlit_sets = placement.unlit_sets;
  lights.add(emitter, *emission);
  return lights.emitters.size() - 1;
}

}  // namespace

size_t count_sampled_triangles(const EmittingObject& object, uint32_t instance_flags) {
  size_t count = 0;
  for (uint32_t triangle = 0; triangle < object.primitives->count(); ++triangle)
    count += emission_of(object, triangle, instance_flags) != nullptr ? 1 : 0;
  return count;
}

void add_triangles(Lights& lights, const EmittingObject& object, const MeshPlacement& placement) {
  for (uint32_t triangle = 0; triangle < object.primitives->count(); ++triangle)
    lights.triangle_emitters.push_back(add_triangle(lights, object, placement, triangle));
}

}  // namespace kiln::light
