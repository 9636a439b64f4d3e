#pragma once

#include "kernel/film/aovs.h"
#include "kernel/film/film.h"
#include "kernel/geometry/object_options.h"
#include "kernel/geometry/texture.h"
#include "kernel/light/mesh_light.h"
#include "kernel/light/placed_triangle.h"
#include "kernel/shading/side_program.h"
#include "kernel/stages/attempt.h"
#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

// Runs the emission program of a lamp, a mesh light or the world, for light that is known to
// arrive.
template <ShadingVariant kVariant>
struct EmitterShading {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    return launch.queues.counters->emitter_jobs;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const SceneView& scene = launch.scene;
    constexpr bool kMayMiss = kVariant != ShadingVariant::Plain;
    const Attempt attempt = {scene.texture_cache, item};
    if (kMayMiss && !attempt.begin()) return;
    const EmitterJob job = load(launch.queues.emitter_jobs + item);
    const ShadingPoint point = point_on_emitter(scene, job, launch.queues, item);
    const bool is_world = point.instance == kNone;
    const FilmView* film =
        is_world && (job.flags & kCameraRay) != 0 ? film_for_aovs(launch.film, job.flags) : nullptr;
    const bool rehearses = kMayMiss && attempt.rehearses(film);
    const SideProgram program = {load(&scene.materials[point.material].programs.emission),
                                 launch.queues.counters, nullptr, film,
                                 rehearses ? kNone : place_in_tile(launch.film, job.pixel)};
    const float3 emission = run_side_program<kVariant>(program, point).emission;
    if (kMayMiss && !attempt.succeeded(rehearses)) return;
    const uint32_t scatterings = job.bounces.total() + ((job.flags & kLightSample) != 0 ? 1 : 0);
    uint32_t light_group = kNone;
    if (launch.film.planes[kLightGroups] != nullptr)
      light_group = is_world ? scene.object_options.world_group
                             : object_options_of(scene, point.instance).light_group;
    add_light<true>(launch.film,
                    {clamped(scene.integrator, job.weight * emission, scatterings, job.limit_scale),
                     job.pixel, job.flags, launch.queues.job_pass_weights + item, scatterings,
                     light_group, is_world ? kEnvironment : kEmission});
  }

 private:
  // Light samples and bounces must see the same world, and that which its map was made of.
  static KERNEL_FN float spread_on_world(const TextureCacheView& cache, const EmitterJob& job) {
    if (kVariant == ShadingVariant::Plain || cache.images == nullptr) return 0;
    return (job.flags & kCameraRay) != 0 ? job.end.t_max : min(job.end.t_max, cache.world_spread);
  }

  static KERNEL_FN ShadingPoint point_on_emitter(const SceneView& scene, const EmitterJob& job,
                                                 const Queues& queues, uint32_t item) {
    const float3 direction = job.end.direction;
    const uint32_t index = job.emitter;
    if (index == kNone || load(&scene.lights.emitters[index].head.kind) == EmitterKind::World) {
      // An orthographic camera's window coordinates need to know where the ray started.
      const float3 seen = transform_point(scene.camera.to_camera, job.origin);
      return {.scene = scene,
              .position = direction,
              .normal = -direction,
              .true_normal = -direction,
              .incoming = -direction,
              .u = seen.x,
              .v = seen.y,
              .ray_length = kLargest,
              .footprint = spread_on_world(scene.texture_cache, job),
              .material = scene.lights.world_material,
              .path_flags = job.flags,
              .bounces = job.bounces};
    }

    const bool is_sample = (job.flags & kLightSample) != 0;
    const Emitter emitter = emitter_of(
        scene, is_sample ? light_of_sample(scene.lights, index, load(queues.job_primitives + item))
                         : LightId{index});
    const Emitter::Shape& shape = emitter.shape;
    const float3 position = job.origin + direction * job.end.t_max;
    if (emitter.head.kind == EmitterKind::Triangle) {
      const float2 at = barycentric_step(shape.u, shape.v, position - shape.position);
      const bool is_filtered =
          kVariant != ShadingVariant::Plain && queues.job_footprints != nullptr;
      return surface_at(scene, {job.end.t_max, at.x, at.y, shape.primitive}, shape.instance,
                        direction, job.flags, job.bounces,
                        is_filtered ? queues.job_footprints[item] : 0)
          .point;
    }

    const bool is_sun = emitter.head.kind == EmitterKind::Sun;
    float3 normal = emitter.head.kind == EmitterKind::Area ? shape.axis : -direction;
    if ((emitter.head.flags & kSphere) != 0)
      normal = normalize_or(position - shape.position, normal);
    const float2 uv = lamp_coordinates(scene, emitter, position, normal, direction);
    return {.scene = scene,
            .position = is_sun ? -direction : position,
            .normal = normal,
            .true_normal = normal,
            .incoming = -direction,
            .u = uv.y,
            .v = 1 - uv.x - uv.y,
            .ray_length = job.end.t_max,
            .instance = shape.instance,
            .material = emitter.source.material,
            .path_flags = job.flags & kLightSample,
            .bounces = job.bounces};
  }

  // What the UV output gives on a lamp.
  static KERNEL_FN float2 lamp_coordinates(const SceneView& scene, const Emitter& lamp,
                                           float3 position, float3 normal, float3 direction) {
    const Emitter::Shape& shape = lamp.shape;
    if (lamp.head.kind == EmitterKind::Area) {
      return barycentric_step(shape.u, shape.v, position - shape.position) + float2{0.5f, 0.5f};
    }
    const Transform to_object = load(&scene.instances[shape.instance].to_object);
    if (lamp.head.kind == EmitterKind::Point) {
      const float3 local = transform_direction(to_object, normal);
      return direction_to_equirectangular({local.y, local.x, local.z});
    }
    const float3 local = transform_direction(to_object, -direction);
    float scale = safe_divide(lamp.beam.edge, -local.z * sine_from_cosine(lamp.beam.edge));
    if (lamp.head.kind == EmitterKind::Sun) scale = safe_divide(1, sqrtf(2 * shape.radius));
    return {0.5f + local.x * scale / 2, 0.5f + local.y * scale / 2};
  }
};

using shade_emitter = EmitterShading<ShadingVariant::Plain>;

}  // namespace kiln::kernel::stages
