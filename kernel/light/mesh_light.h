#pragma once

// Finds the emitters of an instance's triangles, which it may share with other instances.

#include "kernel/light/importance.h"

namespace kiln::kernel {

// Its emitter is kNone if the triangle is not sampled.
KERNEL_FN LightId light_of_triangle(const LightsView& lights, uint32_t instance,
                                    uint32_t primitive) {
  const MeshLight mesh = load(lights.mesh_lights + instance);
  if (mesh.first_triangle == kNone) return {kNone};
  const uint32_t triangle = load(lights.triangle_emitters + mesh.first_triangle + primitive);
  if (mesh.emitter == kNone || triangle == kNone) return {triangle};
  return {mesh.emitter, triangle};
}

// From what the queues keep of a light sample.
KERNEL_FN LightId light_of_sample(const LightsView& lights, uint32_t emitter, uint32_t primitive) {
  if (load(&lights.emitters[emitter].head.kind) != EmitterKind::Mesh) return {emitter};
  return light_of_triangle(lights, load(&lights.emitters[emitter].shape.instance), primitive);
}

// The receiver as a shared mesh's trees see it. An uneven scale skews their estimates, but keeps
// what is in front of a triangle or behind the receiver, so none wrongly becomes zero.
KERNEL_FN Receiver in_mesh_space(const LightsView& lights, uint32_t emitter, Receiver receiver) {
  const Instance& instance = lights.instances[load(&lights.emitters[emitter].shape.instance)];
  receiver.position = transform_point(load(&instance.to_object), receiver.position);
  receiver.normal =
      normalize_or(transform_transposed(load(&instance.to_world), receiver.normal), {});
  return receiver;
}

}  // namespace kiln::kernel
