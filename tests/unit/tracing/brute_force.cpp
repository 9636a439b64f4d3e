#include "tests/unit/tracing/brute_force.h"

#include "kernel/trace/build/leaves.h"
#include "kernel/trace/traversal.h"

namespace kiln {
namespace {

using namespace kernel;

void test_instance(const geometry::InstanceTable& scene, uint32_t instance, const CastRay& given,
                   Intersection& nearest) {
  const Instance& placed = scene.instances[instance];
  const geometry::Primitives& mesh = *scene.meshes[placed.identity.mesh].primitives;
  const Motion motion = scene.blurs() ? scene.motions[instance] : Motion{};
  const bool is_merged = (placed.surface.flags & kMerged) != 0;
  const Transform back =
      motion.pose_count == 0
          ? Transform(placed.to_object)
          : inverted(transform_at(&scene.poses[motion.first_pose], motion.pose_count, given.time));
  const TraceRay ray = is_merged ? prepare_ray(given.start.origin, given.end.direction)
                                 : prepare_ray(transform_point(back, given.start.origin),
                                               transform_direction(back, given.end.direction));
  const bool is_source = given.source.instance == instance;
  for (uint32_t primitive = 0; primitive < mesh.count(); ++primitive) {
    const auto leaf_at = [&](uint32_t step) {
      return leaf_of({placed.to_world, is_merged ? instance : kNone, kAllRays}, primitive,
                     mesh.records[step], mesh.vertices.data());
    };
    const auto [from, to, share] = steps_around(motion, primitive, given.time);
    const LeafTriangle leaf =
        from == to ? leaf_at(from) : blended(leaf_at(from), leaf_at(to), share);
    PrimitiveBounds bounds;
    bounds.add_state(leaf);
    const bool is_triangle = leaf.label.kind() == PrimitiveKind::Triangle;
    const bool is_left =
        is_source && (is_triangle ? primitive == given.source.primitive
                                  : mesh.records[primitive].corners.c ==
                                        mesh.records[given.source.primitive].corners.c);
    if (is_left || !bounds.can_be_hit()) continue;
    const TriangleCrossing crossing =
        is_triangle
            ? intersect_triangle(ray, leaf, given.start.t_min, nearest.hit.t)
            : intersect_segment(ray, bit_cast<LeafSegment>(leaf), given.start.t_min, nearest.hit.t,
                                [&] { return noise_of(given.start, given.end, instance); });
    if (crossing.found)
      nearest = {{crossing.t, crossing.u, crossing.v, primitive}, instance, leaf.label};
  }
}

}  // namespace

Intersection brute_force(const geometry::InstanceTable& scene, const CastRay& ray) {
  Intersection nearest = {{ray.end.t_max, 0, 0, kNone}, kNone, {}};
  for (uint32_t instance = 0; instance < scene.instances.size(); ++instance) {
    const Instance& placed = scene.instances[instance];
    if ((placed.surface.flags & kVanished) == 0 &&
        (scene.objects[placed.identity.object].visibility & ray.source.flags) != 0)
      test_instance(scene, instance, ray, nearest);
  }
  return nearest;
}

}  // namespace kiln
