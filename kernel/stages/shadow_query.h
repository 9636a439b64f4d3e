#pragma once

#include "kernel/film/film.h"
#include "kernel/geometry/object_options.h"
#include "kernel/geometry/surface.h"
#include "kernel/stages/stage.h"
#include "kernel/trace/queries.h"

namespace kiln::kernel {

// What both shadow stages know of a shadow ray. Its source holds its emitter's flags, with its
// path's quarter in place of their visibility, and above them the high half of its clamp_scale().
struct ShadowRay {
  const Launch& launch;
  uint32_t item = 0;

  KERNEL_FN RayStart start() const { return load(launch.queues.shadows.start + item); }
  KERNEL_FN RayEnd end() const { return load(launch.queues.shadows.end + item); }
  KERNEL_FN RaySource source() const { return load(launch.queues.shadows.source + item); }
  KERNEL_FN ShadowTarget target() const { return load(launch.queues.shadows.target + item); }
  KERNEL_FN uint32_t visibility() const { return kShadowRay; }
  KERNEL_FN float time() const { return target().time; }

  // Only for a ray that has a target().primitive.
  KERNEL_FN uint32_t target_instance() const {
    const uint32_t emitter = load(&launch.queues.shadows.light[item].emitter);
    return load(&launch.scene.lights.emitters[emitter].shape.instance);
  }

  KERNEL_FN bool is_target(const Intersection& met, float t_max) const {
    return met.hit.t > 0.99f * t_max && met.hit.primitive == target().primitive &&
           met.instance == target_instance();
  }

  KERNEL_FN bool may_cross(uint32_t surfaces) const {
    return target().bounces.transparent() + surfaces <=
           launch.scene.integrator.transparent_shadow_limit;
  }

  KERNEL_FN float limit_scale() const { return from_high_half(source().flags); }

  // Shadow catchers and shadow linking let some rays pass some objects.
  KERNEL_FN bool ignores(uint32_t instance) const {
    const SceneView& scene = launch.scene;
    if (scene.object_options.hides_surfaces == 0) return false;
    const ShadowQueue& shadows = launch.queues.shadows;
    if (is_hidden(scene, instance, load(shadows.path_flags + item))) return true;
    const uint32_t emitter = load(&shadows.light[item].emitter);
    if (emitter == kNone) return false;
    const uint32_t lamp = load(&scene.lights.emitters[emitter].shape.instance);
    return lamp != kNone && (object_options_of(scene, lamp).shadow_sets >>
                                 object_options_of(scene, instance).blocker_set &
                             1) == 0;
  }

  // Leaves the light to its emitter's program. Returns the job's place.
  KERNEL_FN uint32_t queue_job(float3 arriving, uint32_t path_flags) const {
    const Queues& queues = launch.queues;
    const uint32_t place = append(&queues.counters->emitter_jobs);
    queues.emitter_jobs[place] = {start().origin,
                                  limit_scale(),
                                  end(),
                                  arriving,
                                  load(&queues.shadows.light[item].emitter),
                                  path_flags | kLightSample,
                                  source().pixel,
                                  target().bounces};
    queues.job_primitives[place] = target().primitive;
    return place;
  }

  // Adds a boundary of a volume with these material flags to an arrival's mark.
  KERNEL_FN void mark_boundary(uint32_t& mark, uint32_t flags, uint32_t instance) const {
    if ((mark & kManyBoundaries) != kManyBoundaries) mark += kOneBoundary;
    if ((flags & kVolumeProgram) != 0 ||
        (object_options_of(launch.scene, instance).flags & kVoxels) != 0)
      mark |= kAmongPrograms;
  }

  KERNEL_FN void deliver(float3 transmittance, uint32_t mark) const {
    const Queues& queues = launch.queues;
    const RaySource from = source();
    const float3 arriving = load(queues.shadows.light + item).radiance * transmittance;
    const uint32_t path_flags = (from.flags & kInOtherHalf) | from.flags << kQuarterShift;
    if ((from.flags & kRoutedLater) != 0) {
      queues.shadows.light[item].radiance = arriving;
      queues.arrivals[append(&queues.counters->arrivals)] = item | mark;
    } else if ((from.flags & kVaries) != 0) {
      queue_job(arriving, path_flags);
    } else {
      add_to_combined(
          launch.film, from.pixel, path_flags,
          clamped(launch.scene.integrator, arriving, target().bounces.total() + 1, limit_scale()));
    }
  }
};

}  // namespace kiln::kernel
