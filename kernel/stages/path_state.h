#pragma once

// A path in the hands of a stage, and the queues that it can send work to.

#include "kernel/film/film.h"
#include "kernel/geometry/object_options.h"
#include "kernel/light/any_light.h"
#include "kernel/light/cycles_light_pdf.h"
#include "kernel/light/placed_triangle.h"
#include "kernel/sampling/sobol.h"
#include "kernel/stages/path_rules.h"
#include "kernel/stages/stage.h"
#include "kernel/volume/volume_stack.h"

namespace kiln::kernel {

// All that is needed of a sampled emitter.
struct LightSample {
  float3 direction;
  float distance;
  float3 arriving;  // Over the density.
  float pdf;        // 0 when there is none.
  uint32_t flags;   // The emitter's, and above them the high half of its clamp_scale().
  uint32_t emitter;
  uint32_t primitive;
  float chosen = 1;  // The probability of its emitter.
  float weighing_pdf = 0;

  // That of a scattered ray, if it can find the same light.
  KERNEL_FN float rival_pdf(float scatter_pdf) const {
    return (flags & kHitByRays) != 0 ? scatter_pdf : 0;
  }
  KERNEL_FN float share(float scatter_pdf) const {
    return (flags & kHitByRays) != 0 ? mis_weight(weighing_pdf, scatter_pdf) : 1.0f;
  }
};

template <bool kFull>
struct PathState {
  const Launch& launch;
  uint32_t item;
  uint32_t flags;
  uint32_t pixel;
  float3 throughput;
  PassWeights pass_weights = {};
  PathExtras extras = {};

  KERNEL_FN PathState(const Launch& source, uint32_t index, uint32_t path_flags)
      : launch(source),
        item(index),
        flags(path_flags),
        pixel(load(&paths().source[index].pixel)),
        throughput(load(paths().weight + index).throughput) {
    if (has_pass_weights()) pass_weights = load(paths().pass_weights + index);
    if constexpr (kFull) extras = load(paths().extras + index);
  }

  KERNEL_FN const PathQueue& paths() const { return launch.queues.paths; }
  KERNEL_FN bool has(uint32_t any) const { return (flags & any) != 0; }
  KERNEL_FN bool has_pass_weights() const { return kFull || has(kNeedsGuides); }
  KERNEL_FN bool has_volumes() const { return kFull && paths().volumes.blocks != nullptr; }

  // Light that the path's own ray found.
  KERNEL_FN void add(float3 light, uint32_t scatterings, uint32_t light_group,
                     Plane own_plane = kEmission) const {
    add_light<kFull>(launch.film, {clamped(launch.scene.integrator, light, scatterings), pixel,
                                   flags, &pass_weights, scatterings, light_group, own_plane});
  }

  // The receiver that the ray's origin was, when it took its light sample.
  KERNEL_FN Receiver last_receiver() const {
    return receiver_at(load(paths().start + item).origin, load(&paths().footprint[item].normal),
                       has(kBothSides));
  }

  KERNEL_FN Receiver receiver_at(float3 position, uint32_t packed_normal, bool both_sides) const {
    const bool in_volume = kFull && packed_normal == kNoNormal;
    return {position, in_volume ? float3{} : unpack_direction(packed_normal), both_sides,
            kFull ? 1U << extras.receiver_set % 32 : 0U, in_volume};
  }

  KERNEL_FN Emitter::Shape at_own_time(const Emitter::Shape& triangle) const {
    if (!kFull || launch.scene.geometry.blurs == 0) return triangle;
    return shape_at(&launch.scene, triangle, load(&paths().footprint[item].time));
  }

  // A triangle does not light itself: `primitive` and `instance` name the receiver's.
  KERNEL_FN LightSample sample_light(const Receiver& receiver, float4 random, Bounces bounces,
                                     uint32_t primitive, uint32_t instance) const {
    return sample_chosen(LightSelector(launch.scene.lights, receiver).select(random.z, random.w),
                         receiver, random, bounces, primitive, instance);
  }

  KERNEL_FN LightSample sample_chosen(const LightChoice& choice, const Receiver& receiver,
                                      float4 random, Bounces bounces, uint32_t primitive,
                                      uint32_t instance) const {
    const LightsView& lights = launch.scene.lights;
    if (!(choice.probability > 0)) return {};
    Emitter emitter = emitter_of(launch.scene, choice.light);
    if (bounces.total() > emitter.head.max_bounces) return {};
    if (primitive != kNone && emitter.shape.primitive == primitive &&
        emitter.shape.instance == instance)
      return {};
    uint32_t light_flags = emitter.head.flags;
    if (kFull && emitter.shape.instance != kNone) {
      const ObjectOptions& options = object_options_of(launch.scene, emitter.shape.instance);
      if (!is_linked(options, flags, extras.receiver_set)) return {};
      if (options.shadow_sets != kAllSets) light_flags &= ~kHitByRays;
    }
    if (emitter.head.kind == EmitterKind::Triangle) emitter.shape = at_own_time(emitter.shape);
    float2 square = {random.x, random.y};
    const bool by_portals =
        kFull && lights.portal_count > 0 && emitter.head.kind == EmitterKind::World;
    const Emitter* portal = by_portals ? pick_portal(lights, receiver.position, square) : nullptr;
    if (by_portals && portal == nullptr && lights.world_map.width == 0) return {};
    EmitterSample path = sample_emitter(lights, portal != nullptr ? load(portal) : emitter,
                                        receiver.position, square);
    if (by_portals && path.scale > 0)
      path = {path.direction, kLargest, 1,
              world_pdf_with_portals(lights, receiver.position, path.direction)};
    if (!(path.scale > 0 && path.pdf > 0)) return {};

    const float pdf = choice.probability * path.pdf;
    return {.direction = path.direction,
            .distance = path.distance,
            .arriving = emitter.source.radiance * (path.scale / pdf),
            .pdf = pdf,
            .flags = light_flags,
            .emitter = choice.light.emitter,
            .primitive = emitter.shape.primitive,
            .chosen = choice.probability,
            .weighing_pdf =
                weighing_pdf(receiver, choice.light, path.direction, choice.probability, path.pdf)};
  }

  KERNEL_FN bool weighs_as_cycles() const {
    return kFull && launch.scene.lights.weighs_as_cycles != 0;
  }

  // The density by which a light sample is weighed against a scattered ray.
  KERNEL_FN float weighing_pdf(const Receiver& receiver, LightId light, float3 direction,
                               float chosen, float pdf_on_emitter) const {
    const float own = chosen * pdf_on_emitter;
    if (!weighs_as_cycles() || own == 0) return own;
    const float theirs =
        cycles_weighing_pdf(launch.scene.lights, receiver, light, direction, pdf_on_emitter);
    return theirs > 0 ? theirs : own;
  }

  // Gives the sample its clamp_scale(), for the `light` that it would bring. Returns whether that
  // takes Cycles' light tree, and so is left to queue_clamp_job().
  KERNEL_FN bool scale_clamp(LightSample& sample, float3 position, float3 light, float scatter_pdf,
                             Bounces bounces) const {
    // The two light trees seldom differ by more, so fainter samples need no estimate.
    constexpr float kMargin = 8;
    const LightsView& lights = launch.scene.lights;
    const float limit = clamp_limit(launch.scene.integrator, bounces);
    float scale = 1;
    if (limit < kLargest && lights.cycles_tree == nullptr) {
      scale = clamp_scale_without_tree<kFull>(
          lights, position, sample.emitter, sample.primitive,
          {.direction = sample.direction,
           .chosen = sample.chosen,
           .pdf = sample.pdf,
           .scatter_pdf = sample.rival_pdf(scatter_pdf),
           .excess = excess_of(lights, sample.flags, light, limit)});
    }
    sample.flags |= high_half(scale);
    return limit < kLargest && lights.cycles_tree != nullptr &&
           !(sum(abs(light)) * kMargin * most_emission(sample) < limit);
  }

  // `normal` and `both_sides` are as for receiver_at().
  KERNEL_FN void queue_clamp_job(uint32_t shadow_ray, const LightSample& sample, float scatter_pdf,
                                 uint32_t normal, bool both_sides) const {
    launch.queues.clamp_jobs[append(&launch.queues.counters->clamp_jobs)] = {
        .shadow_ray = shadow_ray,
        .receiver_set = kFull ? extras.receiver_set % 32U : 0U,
        .both_sides = both_sides,
        .normal = normal,
        .pdf = sample.pdf,
        .chosen_and_scatter_pdf =
            high_half(sample.chosen) | high_half(sample.rival_pdf(scatter_pdf)) >> 16};
  }

  // About the most by which its emitter's program will multiply a sample.
  KERNEL_FN float most_emission(const LightSample& sample) const {
    const LightsView& lights = launch.scene.lights;
    if ((sample.flags & kVaries) == 0) return 1;
    const bool is_mapped = sample.emitter == lights.sun_count &&
                           lights.distant_count > lights.sun_count && lights.portal_count == 0;
    if (!is_mapped) return kLargest;
    const WorldMap& map = lights.world_map;
    if (world_sun_pdf(map.sun, sample.direction) > 0) return kLargest;
    return map.mean_radiance * (1 + 4 * kPi * sample.pdf / (sample.chosen * (1 - map.sun.share)));
  }

  // Queues the shadow ray for `light`, which `sample` gives unless it is blocked. `from` holds the
  // surface that it leaves. Returns its place.
  KERNEL_FN uint32_t queue_shadow(const LightSample& sample, float3 light, float3 origin,
                                  const RayEnd& end, RaySource from, Bounces bounces) const {
    const ShadowQueue& shadows = launch.queues.shadows;
    const uint32_t place = append(&launch.queues.counters->shadows);
    from.flags = (sample.flags & ~kAllRays) | flags >> kQuarterShift | (flags & kInOtherHalf) |
                 (kFull ? kRoutedLater : 0U);
    from.pixel = pixel;
    shadows.start[place] = {origin, (sample.flags & kCastsShadow) != 0 ? 0.0f : end.t_max};
    shadows.end[place] = end;
    shadows.source[place] = from;
    shadows.light[place] = {light, sample.emitter};
    shadows.target[place] = {sample.primitive, bounces,
                             kFull ? load(&paths().footprint[item].time) : 0.5f};
    if (kFull && shadows.footprints != nullptr) shadows.footprints[place] = {};
    if constexpr (kFull) shadows.path_flags[place] = flags & ~kNeedsGuides;
    if (has_volumes()) shadow_volumes(launch, place).copy(path_volumes(launch, item));
    return place;
  }

  // Rolls the roulette and applies Fast GI, for the ray that follows a surface or a volume. As in
  // Cycles, a path that loses still gathers the emission that it meets next.
  KERNEL_FN void decide_fate(Bounces bounces, float roulette) {
    const Integrator& integrator = launch.scene.integrator;
    extras.survival = survival(integrator, flags, bounces, throughput);
    if (roulette >= extras.survival) flags |= kLastSurface;
    if (kFull && is_ambient_bounce(integrator, bounces)) flags |= kLastBounce;
  }

  // Sends the path to the next wave. Returns its place there, or kNone if it ends.
  KERNEL_FN uint32_t go_on(const RayStart& start, const RayEnd& end, uint32_t primitive,
                           uint32_t instance, float pdf, const PathHistory& history,
                           const PathFootprint& footprint) const {
    if (!is_finite(throughput) || (kFull && is_before_catcher(flags) && !has(kSeesFilm)))
      return kNone;
    const PathQueue& next = launch.queues.next_paths;
    const uint32_t place = append(&launch.queues.counters->next_paths);
    next.start[place] = start;
    next.end[place] = end;
    next.source[place] = {primitive, instance, flags, pixel};
    next.weight[place] = {throughput, pdf};
    next.history[place] = history;
    next.footprint[place] = footprint;
    if (has_pass_weights()) next.pass_weights[place] = pass_weights;
    if constexpr (kFull) next.extras[place] = extras;
    if (has_volumes()) next_volumes(launch, place).copy(path_volumes(launch, item));
    return place;
  }

  // The same ray again, from beyond `distance`.
  KERNEL_FN uint32_t go_past(float distance, uint32_t primitive, uint32_t instance,
                             Bounces bounces) const {
    const PathHistory history = load(paths().history + item);
    const float just_beyond = as_float(as_uint(max(distance, 1e-30f)) + 1);
    return go_on({load(paths().start + item).origin, just_beyond}, load(paths().end + item),
                 primitive, instance, load(&paths().weight[item].pdf),
                 {history.sample, bounces, history.min_pdf}, load(paths().footprint + item));
  }
};

}  // namespace kiln::kernel
