#pragma once

#include "kernel/shading/side_program.h"
#include "kernel/stages/attempt.h"
#include "kernel/stages/shadow_query.h"

namespace kiln::kernel::stages {

// Traces a transparent shadow ray again, and multiplies the transparency of all that it crosses.
// The order does not matter, so the hits need no sorting.
template <ShadingVariant kVariant>
struct ShadowShading {
  static constexpr bool kMayMiss = kVariant != ShadingVariant::Plain;

  struct Filter : ShadowRay {
    uint32_t mark = 0;

    KERNEL_FN bool accepts(const Intersection& met, float t_max) {
      if (is_target(met, t_max) || ignores(met.instance)) return false;
      const uint32_t flags = material_flags(launch.scene, material_of(launch.scene, met));
      if ((flags & kHasVolume) != 0) mark_boundary(mark, flags, met.instance);
      return (flags & kOnlyVolume) == 0;
    }
  };

  static KERNEL_FN uint32_t count(const Launch& launch) {
    return launch.queues.counters->transparent_shadows;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t rank) {
    const Attempt attempt = {launch.scene.texture_cache, rank};
    if (kMayMiss && !attempt.begin()) return;
    Filter ray = {{launch, load(launch.queues.transparent_shadows + rank)}};
    float3 transmittance = splat(1);
    uint32_t crossed = 0;
    const auto dim = [&](const Intersection& met) {
      // As in Cycles, curves do not count, and end a ray only once it is dim.
      const bool on_curve = is_curve(met.label.kind());
      if (!on_curve && !ray.may_cross(++crossed)) return false;
      const float3 clear = transparency(ray, met);
      const bool is_grey =
          on_curve && !launch.scene.integrator.blender_version.has(Behaviour::ColoredHairShadows);
      transmittance *= is_grey ? splat(average(clear)) : clear;
      return !(largest(transmittance) <= (on_curve ? 0.001f : 0.0f));
    };
    const bool arrives = shade_each_hit(launch.scene, ray, launch.queues.counters, dim);
    if ((!kMayMiss || attempt.succeeded()) && arrives) ray.deliver(transmittance, ray.mark);
  }

  static KERNEL_FN float3 transparency(const ShadowRay& ray, const Intersection& met) {
    const SceneView& scene = ray.launch.scene;
    const Material& material = scene.materials[material_of(scene, met)];
    const Material::Programs programs = load(&material.programs);
    if ((programs.flags & kConstantTransparency) != 0) return load(&material.transparency).color;
    const float2* footprints = ray.launch.queues.shadows.footprints;
    const float2 cone = kMayMiss && footprints != nullptr ? footprints[ray.item] : float2{};
    ShadingPoint point =
        any_surface_at(scene, met.hit, met.instance, ray.end().direction, kShadowRay,
                       ray.target().bounces, cone.x + cone.y * met.hit.t, ray.time())
            .point;
    // As in Cycles, a curve is as clear as the mix of its two nearest vertices.
    const float along = point.u;
    float3 clear = {};
    KERNEL_NO_UNROLL
    for (uint32_t end = 0; end < (point.on_curve() ? 2U : 1U); ++end) {
      float share = 1;
      if (point.on_curve()) {
        point.position += vertex_step(point) * (float(end) - point.u);
        point.u = float(end);
        share = end == 0 ? 1 - along : along;
      }
      const SideProgram program = {programs.shadow, ray.launch.queues.counters};
      clear += saturate(run_side_program<kVariant>(program, point).transparency) * share;
    }
    return clear;
  }
};

using shade_shadow = ShadowShading<ShadingVariant::Plain>;

}  // namespace kiln::kernel::stages
