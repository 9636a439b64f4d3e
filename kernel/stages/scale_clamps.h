#pragma once

#include "kernel/base/packing.h"
#include "kernel/light/cycles_light_pdf.h"
#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

// Gives the shadow rays of bright light samples their clamp_scale(). That climbs Cycles' light
// tree, and few samples need it, so in a shading kernel whole warps would wait for single lanes.
struct scale_clamps {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    return launch.queues.counters->clamp_jobs;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t rank) {
    const LightsView& lights = launch.scene.lights;
    const ShadowQueue& shadows = launch.queues.shadows;
    const ClampJob job = load(launch.queues.clamp_jobs + rank);
    const uint32_t ray = job.shadow_ray;
    const bool in_volume = job.normal == kNoNormal;
    const Receiver receiver = {.position = load(shadows.start + ray).origin,
                               .normal = in_volume ? float3{} : unpack_direction(job.normal),
                               .both_sides = job.both_sides != 0,
                               .set_bit = 1U << job.receiver_set,
                               .in_volume = in_volume};
    const ShadowLight light = load(shadows.light + ray);
    uint32_t& flags = shadows.source[ray].flags;
    const ShadowTarget target = load(shadows.target + ray);
    const float limit = clamp_limit(launch.scene.integrator, target.bounces);
    const ClampedSample sample = {.direction = load(shadows.end + ray).direction,
                                  .chosen = from_high_half(job.chosen_and_scatter_pdf),
                                  .pdf = job.pdf,
                                  .scatter_pdf = from_high_half(job.chosen_and_scatter_pdf << 16),
                                  .excess = excess_of(lights, flags, light.radiance, limit)};
    const LightId source = light_of_sample(lights, light.emitter, target.primitive);
    const float in_tree = tree_probability(lights, receiver, source);
    flags = (flags & 0xFFFF) |
            high_half(clamp_scale<true>(lights, receiver.position, source, in_tree, sample));
  }
};

}  // namespace kiln::kernel::stages
