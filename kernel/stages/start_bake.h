#pragma once

// Takes start_paths' place in a bake. Its paths have their hit already, so they join the wave after
// the others were traced.

#include "kernel/sampling/sobol.h"
#include "kernel/stages/pixel_order.h"
#include "kernel/volume/volume_stack.h"

namespace kiln::kernel::stages {

struct start_bake {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    return launch.queues.counters->paths - launch.queues.counters->survivors;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const Queues& queues = launch.queues;
    const uint32_t place = queues.counters->survivors + item;
    const NewPath path = nth_new_path(launch, item);
    if (path.pixel != kNone && start(launch, path, place)) return;
    queues.paths.source[place] = {kNone, kNone, 0, kNone};
    queues.hit_instances[place] = kNone;
  }

 private:
  // The weights of a triangle's first two corners are a texel's; those of the last two a hit's.
  static KERNEL_FN float2 as_hit(float2 weights) { return {weights.y, 1 - weights.x - weights.y}; }

  // Returns whether there is a path to follow.
  static KERNEL_FN bool start(const Launch& launch, const NewPath& path, uint32_t place) {
    const SceneView& scene = launch.scene;
    const BakeView& bake = scene.bake;
    const uint64_t texel = bake.texel_of(path.pixel);
    const float4 steps =
        bake.differentials != nullptr ? load(bake.differentials + texel) : float4{};
    Hit hit = {1, 0, 0, load(bake.triangles + texel)};
    const WorldTriangle triangle =
        world_triangle({.scene = scene, .primitive = hit.primitive, .instance = bake.instance});
    const Sampler sampler(scene.sobol, scene.integrator.noise, bake.noise_of(path.pixel),
                          path.sample);
    const float4 random =
        path.sample != 0 ? sampler.draw(SampleUse::Camera, 0) : float4{0.5f, 0.5f, 0, 0};
    const float2 weights = within_texel(off_corners(triangle, load(bake.weights + texel)), steps,
                                        {random.x, random.y});
    hit.u = as_hit(weights).x;
    hit.v = as_hit(weights).y;

    const ShadingPoint point = surface_at(scene, hit, bake.instance, {0, 0, -1}, 0, {}, 0).point;
    const float side = point.backfacing ? -1.0f : 1.0f;
    const float3 normal = point.normal * side;
    if (bake.mode == BakeMode::Position) {
      add_if_wanted(launch.film, kMeanPosition, path.pixel, point.position);
      return false;
    }
    if (bake.mode == BakeMode::Normal && (material_flags(scene, point.material) & kBumped) == 0) {
      add_if_wanted(launch.film, kSurfaceNormal, path.pixel, normal);
      return false;
    }

    // Each ray begins where it ends, so that it meets no lamp.
    const Queues& queues = launch.queues;
    const PathQueue& paths = queues.paths;
    float width = 0;
    if (bake.mode == BakeMode::Environment) {
      paths.start[place] = {{}, kLargest};
      paths.end[place] = {normalize_or(point.position, {0, 0, 1}), kLargest};
      queues.hit_instances[place] = kNone;
    } else {
      const float3 view = bake.from_camera != 0 ? towards_camera(scene.camera, point.position,
                                                                 normal, point.true_normal * side)
                                                : normal;
      const auto reach = [&](float first, float second) {
        return length(triangle.edge_u * second - triangle.edge_v * (first + second));
      };
      width = (reach(steps.x, steps.z) + reach(steps.y, steps.w)) / 2;
      paths.start[place] = {point.position + view, hit.t};
      paths.end[place] = {-view, kLargest};
      queues.hits[place] = hit;
      queues.hit_instances[place] = bake.instance;
    }
    begin_path(paths, place, path, {0, width, 0, 0.5f});
    if (paths.volumes.blocks != nullptr) path_volumes(launch, place).reset();
    return true;
  }

  // Rays from a vertex, where colour attributes are baked, would graze the faces around it.
  static KERNEL_FN float2 off_corners(const WorldTriangle& triangle, float2 weights) {
    const auto is_whole = [](float weight) { return weight == 0 || weight == 1; };
    if (!is_whole(weights.x) || !is_whole(weights.y)) return weights;
    const float2 at = as_hit(weights);
    const float3 corner = triangle.edge_u * at.x + triangle.edge_v * at.y;
    const float to_centre = length((triangle.edge_u + triangle.edge_v) / 3 - corner);
    const float step = 1e-4f * max(largest(abs(triangle.corner + corner)), 1.0f);
    return mix(weights, {1 / 3.0f, 1 / 3.0f}, clamp(safe_divide(step, to_centre), 3e-5f, 1.0f));
  }

  // A texel knows only one triangle, so a point beyond that is drawn again. A triangle that is
  // much smaller than its texel keeps the centre.
  static KERNEL_FN float2 within_texel(float2 centre, float4 steps, float2 random) {
    constexpr uint32_t kTries = 10;
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < kTries; ++i) {
      const float2 shift = random - float2{0.5f, 0.5f};
      const float2 at =
          centre + float2{steps.x, steps.z} * shift.x + float2{steps.y, steps.w} * shift.y;
      if (min(min(at.x, at.y), 1 - at.x - at.y) > 0) return at;
      const uint32_t noise = mix_bits(as_uint(random.x) ^ mix_bits(as_uint(random.y) + i));
      random = {unit_float(noise), unit_float(mix_bits(noise))};
    }
    return centre;
  }

  // Faces that the camera grazes, or sees from behind, are seen from above all the same.
  static KERNEL_FN float3 towards_camera(const Camera& camera, float3 position, float3 normal,
                                         float3 true_normal) {
    const auto raised = [](float3 view, float3 up, float least) {
      return normalize_or(view + up * max(least - dot(view, up), 0.0f), up);
    };
    const float3 direct = camera.orthographic != 0
                              ? transform_direction(camera.to_world, {0, 0, 1})
                              : normalize_or(translation(camera.to_world) - position, normal);
    const float behind = max(-dot(direct, normal), 0.0f);
    return raised(normalize(mix(raised(direct, normal, 0.2f), normal, behind)), true_normal, 1e-5f);
  }
};

}  // namespace kiln::kernel::stages
