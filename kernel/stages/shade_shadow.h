#pragma once

#include "kernel/shading/side_program.h"
#include "kernel/stages/shadow_query.h"

namespace kiln::kernel::stages {

// Traces a veiled shadow ray again, and multiplies the transparency of all that it crosses. The
// order does not matter, so the hits need no sorting.
template <Repertoire kRepertoire>
struct ShadowShading {
  struct Query : ShadowRay {
    Hit hit = {};
    uint32_t hit_instance = kNone;
    uint32_t mark = 0;

    KERNEL_FN bool meet(const TriangleCrossing& crossing, uint32_t triangle, uint32_t instance,
                        uint32_t slot, float& t_max) {
      if (is_target(triangle, crossing.t, t_max) || ignores(instance)) return false;
      const uint32_t flags = material_flags(launch.scene, material(instance, slot));
      if ((flags & kHasVolume) != 0) mark_boundary(mark, flags, instance);
      if ((flags & kOnlyVolume) != 0) return false;
      hit = {crossing.t, crossing.u, crossing.v, triangle};
      hit_instance = instance;
      return false;
    }
  };

  static KERNEL_FN uint32_t count(const Launch& launch) {
    return launch.queues.counters->veiled_shadows;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t rank) {
    const BvhView& bvh = launch.scene.bvh;
    Query query = {{launch, load(launch.queues.veiled_shadows + rank)}};
    TraversalStack stack;
    Traversal traversal;
    traversal.begin(query);
    float3 transmittance = splat(1);
    for (uint32_t crossed = 0;;) {
      query.hit_instance = kNone;
      while (query.hit_instance == kNone) {
        if (traversal.has_triangles()) {
          traversal.visit_triangle(bvh, query);
        } else if (traversal.has_nodes()) {
          traversal.visit_node(bvh, query, stack, launch.queues.counters);
        } else {
          return query.deliver(transmittance, query.mark);
        }
      }
      // As in Cycles, curves do not count, and end a ray only once it is dim.
      const bool on_curve =
          kind_in(load(&bvh.triangles[query.hit.triangle].slot_and_visibility)) >= Primitive::Joint;
      if (!on_curve && !query.may_cross(++crossed)) return;
      const float3 clear = transparency(launch, query);
      const bool is_grey =
          on_curve && !launch.scene.integrator.blender_version.has(Behaviour::ColoredHairShadows);
      transmittance *= is_grey ? splat(average(clear)) : clear;
      if (largest(transmittance) <= (on_curve ? 0.001f : 0.0f)) return;
    }
  }

  static KERNEL_FN float3 transparency(const Launch& launch, const Query& query) {
    const SceneView& scene = launch.scene;
    const Material& material =
        scene.materials[material_of(scene, query.hit.triangle, query.hit_instance)];
    const Material::Programs programs = load(&material.programs);
    if ((programs.flags & kConstantTransparency) != 0) return load(&material.transparency).color;
    ShadingPoint point = any_surface_at(scene, query.hit, query.hit_instance, query.end().direction,
                                        kShadowRay, query.target().bounces, 0, query.time())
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
      const SideProgram program = {programs.shadow, launch.queues.counters};
      clear += saturate(run_side_program<kRepertoire>(program, point).transparency) * share;
    }
    return clear;
  }
};

using shade_shadow = ShadowShading<Repertoire::Plain>;

}  // namespace kiln::kernel::stages
