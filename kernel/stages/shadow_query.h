#pragma once

#include "kernel/film/film.h"
#include "kernel/geometry/surface.h"
#include "kernel/stages/stage.h"
#include "kernel/trace/traversal.h"

namespace kiln::kernel {

// What both shadow stages know of a shadow ray. Its source holds its emitter's flags,
// and above them the high half of its clamp_scale().
struct ShadowRay {
  const Launch& launch;
  uint32_t item = 0;

  KERNEL_FN RayStart start() const { return load(launch.queues.shadows.start + item); }
  KERNEL_FN RayEnd end() const { return load(launch.queues.shadows.end + item); }
  KERNEL_FN RaySource source() const { return load(launch.queues.shadows.source + item); }
  KERNEL_FN ShadowTarget target() const { return load(launch.queues.shadows.target + item); }
  KERNEL_FN uint32_t visibility() const { return kShadowRay; }

  KERNEL_FN bool is_target(uint32_t triangle, float t, float t_max) const {
    return t > 0.99f * t_max && triangle == target().triangle;
  }

  KERNEL_FN uint32_t material(uint32_t instance, uint32_t slot) const {
    return material_in_slot(launch.scene, load(&launch.scene.instances[instance].surface), slot);
  }

  KERNEL_FN bool may_cross(uint32_t surfaces) const {
    return target().bounces.transparent() + surfaces <=
           launch.scene.integrator.transparent_shadow_limit;
  }

  KERNEL_FN void deliver(float3 transmittance) const {
    const Queues& queues = launch.queues;
    const RaySource from = source();
    const ShadowLight light = load(queues.shadows.light + item);
    const float3 arriving = light.radiance * transmittance;
    const float limit_scale = as_float(from.flags & 0xFFFF0000);
    if ((from.flags & kVaries) == 0) {
      return add_light(launch.film, launch.scene.integrator, from.pixel, arriving,
                       target().bounces.total() + 1, limit_scale);
    }
    queues.emitter_jobs[append(&queues.counters->emitter_jobs)] = {
        start().origin, limit_scale,  end(),      arriving,
        light.emitter,  kLightSample, from.pixel, target().bounces};
  }
};

}  // namespace kiln::kernel
