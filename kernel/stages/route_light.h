#pragma once

#include "kernel/stages/shadow_query.h"

namespace kiln::kernel::stages {

// In scenes of the full variant, takes the light of unblocked shadow rays to its passes. Doing
// that apart keeps the tracing kernels small.
struct route_light {
  static KERNEL_FN uint32_t count(const Launch& launch) { return launch.queues.counters->arrivals; }

  static KERNEL_FN void run(const Launch& launch, uint32_t rank) {
    const SceneView& scene = launch.scene;
    const Queues& queues = launch.queues;
    const ShadowRay ray = {launch, load(queues.arrivals + rank) & kArrivalPlace};
    const RaySource source = ray.source();
    const ShadowLight light = load(queues.shadows.light + ray.item);
    const uint32_t flags = load(queues.shadows.path_flags + ray.item);
    const PassWeights* pass_weights = queues.shadows.pass_weights + ray.item;
    if (is_zero(light.radiance)) return;
    const uint32_t scatterings = ray.target().bounces.total() + 1;
    if ((flags & kOcclusionRay) != 0) {
      return add_occlusion(launch.film, source.pixel, flags,
                           clamped(scene.integrator, light.radiance, scatterings),
                           pass_weights->color());
    }
    if ((source.flags & kVaries) != 0) {
      const uint32_t job = ray.queue_job(light.radiance, flags & ~kEventFlags);
      queues.job_pass_weights[job] = *pass_weights;
      if (queues.job_footprints != nullptr) {
        const float2 cone = queues.shadows.footprints[ray.item];
        queues.job_footprints[job] = cone.x + cone.y * ray.end().t_max;
      }
      return;
    }

    const uint32_t instance = load(&scene.lights.emitters[light.emitter].shape.instance);
    add_light<true>(
        launch.film,
        {clamped(scene.integrator, light.radiance, scatterings, ray.limit_scale()), source.pixel,
         flags, pass_weights, scatterings, object_options_of(scene, instance).light_group});
  }

 private:
  static KERNEL_FN void add_occlusion(const FilmView& film, uint32_t pixel, uint32_t flags,
                                      float3 open, float3 color) {
    if ((flags & kCameraRay) != 0) add_if_wanted(film, kOcclusion, pixel, open);
    add_to_combined(film, pixel, flags, open * color);
    if ((flags & kOnCatcher) == 0) add_if_wanted(film, kUncaught, pixel, open * color);
  }
};

}  // namespace kiln::kernel::stages
