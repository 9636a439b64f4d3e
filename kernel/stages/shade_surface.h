#pragma once

// Runs the material at each hit, and then scatters the path.

#include "kernel/caustics/refraction.h"
#include "kernel/film/aovs.h"
#include "kernel/shading/interpreter.h"
#include "kernel/stages/attempt.h"
#include "kernel/stages/scatter.h"

namespace kiln::kernel::stages {

// `kVariant` is that of the materials, and `kFull` that of the paths.
template <ShadingVariant kVariant, bool kFull>
struct SurfaceShading {
  static constexpr bool kRare = kVariant == ShadingVariant::Full;

  static KERNEL_FN uint32_t count(const Launch& launch) {
    if (is_for_casters(launch)) return launch.queues.counters->casters;
    return launch.queues.counters->surfaces[uint32_t(launch.task)];
  }

  // The host has then put the hits on casters in the place of the paths'.
  static KERNEL_FN bool is_for_casters(const Launch& launch) {
    return kRare && launch.task == Task::Casters;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t rank) {
    const SceneView& scene = launch.scene;
    const Queues& queues = launch.queues;
    // Plain materials never read the texture cache.
    constexpr bool kMayMiss = kVariant != ShadingVariant::Plain;
    const Attempt attempt = {scene.texture_cache, rank};
    if (kMayMiss && !attempt.begin()) return;
    const uint32_t item = load(
        (is_for_casters(launch) ? queues.caustics.in_use : queues.surfaces[uint32_t(launch.task)]) +
        rank);
    const Hit hit = load(queues.hits + item);
    const PathHistory history = load(queues.paths.history + item);
    const PathFootprint footprint = load(queues.paths.footprint + item);
    const RaySource source = load(queues.paths.source + item);
    const SurfaceHit surface = any_surface_at<kFull ? Shapes::Moving : Shapes::Triangles>(
        scene, hit, load(queues.hit_instances + item), load(queues.paths.end + item).direction,
        source.flags, history.bounces, footprint.width + footprint.spread * hit.t, footprint.time);

    Lobe lobes[kMaxLobes];
    Closures closures;
    closures.lobes = lobes;
    closures.room = (source.flags & (kLastBounce | kLastSurface)) != 0 ? 0 : kMaxLobes;
    closures.normal = surface.point.normal;
    closures.noise = (source.pixel * 0x9E3779B9U + history.sample) * 0x85EBCA6BU + as_uint(hit.u) +
                     scene.integrator.noise.seed;
    if constexpr (kRare)
      closures.path = {scene.bake.noise_of(source.pixel), history.sample, history.min_pdf,
                       scene.energy, queues.counters};
    const float sharpness = scene.integrator.inverse_filter_glossy * history.min_pdf;
    if (scene.integrator.inverse_filter_glossy > 0 && sharpness < 1)
      closures.min_alpha = sqrtf(1 - sharpness) / 2;

    if constexpr (kFull) {
      closures.film = film_for_aovs(launch.film, source.flags);
      closures.film_place = kMayMiss && attempt.rehearses(closures.film)
                                ? kNone
                                : place_in_tile(launch.film, source.pixel);
    }

    const Material& material = scene.materials[surface.point.material];
    const bool is_plain_exit = kFull && (source.flags & kFromBelow) != 0 &&
                               (load(&material.programs.flags) & kBentSubsurface) == 0;
    if (!is_plain_exit) {
      run_program<kVariant>(load(&material.programs.surface), surface.point, closures,
                            queues.counters);
    }
    if (kMayMiss && !attempt.succeeded(kFull && closures.film_place == kNone)) return;
    if (is_for_casters(launch))
      return store_caster_lobe(queues.caustics.lobes[item], closures, surface.point.backfacing);
    // Shading is bound by fetching instructions. A block that fills a multiprocessor, and whose
    // warps go on together, fetches each once.
    if constexpr (kVariant != ShadingVariant::Plain) wait_for_block();
    Scattering<kFull, kRare>(launch, item, surface, closures).run();
  }
};

using shade_surface = SurfaceShading<ShadingVariant::Usual, false>;

}  // namespace kiln::kernel::stages
