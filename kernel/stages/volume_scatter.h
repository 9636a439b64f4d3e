#pragma once

// What happens to a path on its way through volumes: emission, a light sample, and either a bounce
// or a dimmer arrival.

#include "kernel/stages/emitter_hits.h"
#include "kernel/stages/media.h"
#include "kernel/volume/equiangular.h"
#include "kernel/volume/tally.h"

namespace kiln::kernel {

class VolumeScattering {
 public:
  KERNEL_FN VolumeScattering(const Launch& launch, uint32_t item)
      : launch_(launch),
        path_(launch, item, launch.queues.paths.source[item].flags),
        history_(load(path_.paths().history + item)),
        start_(load(path_.paths().start + item)),
        end_(path_.paths().end[item]),
        sampler_(launch.scene.sobol, launch.scene.integrator.noise,
                 launch.scene.bake.noise_of(path_.pixel), history_.sample) {}

  KERNEL_FN VolumeWalk::Plan plan() const {
    const float4 random = draw(SampleUse::Medium), aim = draw(SampleUse::Medium, 1);
    VolumeWalk::Plan plan = {.random = random,
                             .reach = nearest_lamp(surface()),
                             .mark = -1,
                             .light_probability = 0,
                             .noise = mix_bits(as_uint(random.w) + mix_bits(path_.pixel)),
                             .light = {},
                             .step_phase = aim.w,
                             .within_step = random.z};
    if (path_.has(kLastBounce | kLastSurface) || launch_.scene.lights.tree == nullptr) return plan;
    const RaySegment segment = segment_to(plan.reach);
    const LightChoice choice = LightSelector(launch_.scene.lights, segment).select(aim.y, aim.z);
    if (!(choice.probability > 0)) return plan;
    const Equiangular aimed(segment, emitter_of(launch_.scene, choice.light));
    if (aimed.span > 0) plan.mark = aimed.sample(aim.x);
    plan.light = choice.light;
    plan.light_probability = choice.probability;
    return plan;
  }

  KERNEL_FN void cross_constants(VolumeWalk& walk) const {
    Medium medium = steady(walk.plan.noise);
    medium.extinction = non_negative(medium.extinction);
    Tally tally;
    tally.begin(path_.throughput, !path_.has(kLastBounce | kLastSurface), 1, walk);
    tally.add_step(medium, start_.t_min, max(walk.plan.reach - start_.t_min, 0.0f), walk);
    tally.finish_steps(walk);
  }

  KERNEL_FN void finish(const VolumeWalk& walk) {
    const VolumeWalk::Totals& totals = walk.totals;
    const ObjectOptions* options = first_object();
    path_.add(totals.emitted, history_.bounces.total(),
              options != nullptr ? options->light_group : launch_.scene.object_options.world_group);

    PathState<true> scattered = as_receiver();
    if (!scattered.has(kViaSurface)) scattered.flags |= kViaVolume;
    if (!is_before_catcher(path_.flags)) sample_light(scattered, walk);
    if (totals.bounce_scale > 0) bounce(scattered, walk);
    if (is_zero(totals.throughput)) return cut_ray(0, 0);
    path_.throughput = totals.throughput;
    launch_.queues.paths.weight[path_.item].throughput = path_.throughput;
    if (walk.plan.reach < surface()) pass_lamp(walk.plan.reach);
  }

 private:
  KERNEL_FN float4 draw(SampleUse use, uint32_t round = 0) const {
    const uint32_t segment = 2 * path_.extras.crossings + round + 1;
    return sampler_.draw(use, vertex_number(history_.bounces) + (segment << 16));
  }

  KERNEL_FN float surface() const {
    const Queues& queues = launch_.queues;
    return queues.hit_instances[path_.item] == kNone ? kLargest : queues.hits[path_.item].t;
  }

  KERNEL_FN Medium steady(uint32_t noise) const {
    const VolumeStack stack = path_volumes(launch_, path_.item);
    return Media::in(launch_.scene, stack, false).steady(launch_.scene, stack, noise);
  }

  // Null in the world's volume alone.
  KERNEL_FN const ObjectOptions* first_object() const {
    const VolumeStack stack = path_volumes(launch_, path_.item);
    return stack.count() == 0 ? nullptr
                              : &object_options_of(launch_.scene, volume_instance(stack[0]));
  }

  KERNEL_FN PathState<true> as_receiver() const {
    PathState<true> path = path_;
    const ObjectOptions* options = first_object();
    path.extras.receiver_set = options != nullptr ? options->receiver_set : 0;
    return path;
  }

  KERNEL_FN RaySegment segment_to(float reach) const {
    return {start_.origin,
            end_.direction,
            start_.t_min,
            reach,
            as_receiver().receiver_at({}, kNoNormal, true).set_bit,
            smallest(non_negative(steady(0).extinction))};
  }

  // A lamp's light is dimmed only by what lies before it, so the march stops just behind it.
  KERNEL_FN float nearest_lamp(float reach) const {
    const LightsView& lights = launch_.scene.lights;
    if ((lights.lamp_visibility & path_.flags & kAllRays) == 0) return reach;
    uint32_t stack[kMaxLightTreeDepth];
    LampSearch search(lights.tree, start_.origin, end_.direction, reach);
    for (uint32_t lamp = search.next(stack); lamp != kNone; lamp = search.next(stack)) {
      const EmitterSample met =
          meet_lamp(load(lights.emitters + lamp), path_.flags, start_, end_.direction, reach);
      if (met.scale != 0) reach = min(reach, met.distance * 1.0001f);
    }
    return reach;
  }

  // This wave gathers the lamp, and the next goes on from there.
  KERNEL_FN void pass_lamp(float distance) const {
    Bounces bounces = history_.bounces;
    bounces.overall += Bounces::kOneTransparent;
    if (bounces.transparent() < launch_.scene.integrator.transparent_path_limit)
      path_.go_past(distance, kNone, kNone, bounces);
    cut_ray(distance, path_.flags | kCutShort);
  }

  KERNEL_FN void cut_ray(float distance, uint32_t flags) const {
    launch_.queues.hit_instances[path_.item] = kNone;
    path_.paths().source[path_.item].flags = flags;
    path_.paths().end[path_.item].t_max = distance;
  }

  KERNEL_FN float3 position_at(float t) const { return start_.origin + end_.direction * t; }

  struct Candidate {
    float3 light;
    LightSample sample;
    float t, scatter_pdf;
  };

  // There are two strategies, weighed by the balance heuristic. One picks a place by what it
  // scatters, and then a light for that place. The other picks a light for the whole segment, and
  // then a place near it.
  KERNEL_FN Candidate candidate(const PathState<true>& path, const VolumeWalk& walk,
                                const RaySegment& segment, bool is_aimed, float4 random) const {
    const LightsView& lights = launch_.scene.lights;
    const Scatterer place = is_aimed ? walk.marked : walk.picked;
    if (!(is_aimed ? place.density > 0 : walk.totals.scattered > 0)) return {};
    const Receiver receiver = path.receiver_at(position_at(place.t), kNoNormal, true);
    const LightSelector here(lights, receiver);
    const LightChoice choice = is_aimed
                                   ? LightChoice{walk.plan.light, here.probability(walk.plan.light)}
                                   : here.select(random.z, random.w);
    const LightSample sample =
        path.sample_chosen(choice, receiver, random, history_.bounces, kNone, kNone);
    if (sample.pdf == 0 || (sample.flags & kVolumeRay) == 0) return {};

    float aimed_pdf = 0;
    if (choice.light.emitter >= lights.distant_count) {
      aimed_pdf = Equiangular(segment, emitter_of(launch_.scene, choice.light)).pdf(place.t);
      if (aimed_pdf > 0) {
        aimed_pdf *= is_aimed ? walk.plan.light_probability
                              : LightSelector(lights, segment).probability(choice.light);
      }
    }
    const float picked_pdf = place.density * walk.totals.density_scale * choice.probability;
    const float weight = is_aimed ? choice.probability : walk.totals.scattered * picked_pdf;
    const PhaseValue phase = phase_of(place).evaluate(dot(sample.direction, end_.direction));
    const float3 light = place.weight * sample.arriving *
                         (weight / (picked_pdf + aimed_pdf) * phase.value *
                          sample.share(phase.pdf) / path.extras.survival);
    if (!is_finite(light) || (is_aimed && aimed_pdf == 0)) return {};
    return {light, sample, place.t, phase.pdf};
  }

  // One shadow ray serves both strategies, and goes mostly to the brighter sample.
  KERNEL_FN void sample_light(const PathState<true>& path, const VolumeWalk& walk) const {
    constexpr float kLeastShare = 0.15f;  // The brighter may be in shadow.
    if (!(walk.totals.scattered > 0) && !(walk.marked.density > 0)) return;
    const float4 random = draw(SampleUse::Light);
    const RaySegment segment = segment_to(walk.plan.reach);
    Candidate kept = {};
    KERNEL_NO_UNROLL
    for (uint32_t strategy = 0; strategy < 2; ++strategy) {
      const Candidate next = candidate(path, walk, segment, strategy == 1, random);
      const float before = sum(abs(kept.light)), own = sum(abs(next.light));
      if (own == 0) continue;
      const float share =
          before > 0 ? clamp(own / (own + before), kLeastShare, 1 - kLeastShare) : 1;
      const bool replaces = unit_float(mix_bits(~walk.plan.noise)) < share;
      if (replaces) kept = next;
      kept.light = kept.light / (replaces ? share : 1 - share);
    }
    if (is_zero(kept.light)) return;

    LightSample& sample = kept.sample;
    const float3 position = position_at(kept.t);
    const bool needs_job =
        path.scale_clamp(sample, position, kept.light, kept.scatter_pdf, history_.bounces);
    const uint32_t place =
        path.queue_shadow(sample, kept.light, position, {sample.direction, sample.distance},
                          {kNone, kNone, 0, 0}, history_.bounces);
    launch_.queues.shadows.pass_weights[place] = path.pass_weights;
    if (needs_job) path.queue_clamp_job(place, sample, kept.scatter_pdf, kNoNormal, true);
  }

  KERNEL_FN void bounce(PathState<true>& path, const VolumeWalk& walk) const {
    const Phase phase = phase_of(walk.bounce);
    if (path.has(kNeedsGuides)) {
      add_to_guide(launch_.film, kGuideAlbedo, path.pixel, path.flags,
                   walk.totals.bounce_albedo * path.pass_weights.guide_weight());
      add_to_guide(launch_.film, kGuideNormal, path.pixel, path.flags,
                   transform_direction(launch_.scene.camera.to_world, {0, 0, 1}));
    }
    const float4 random = draw(SampleUse::Scatter);
    const PhaseSample sample = phase.sample(random.x);
    const float pdf = phase.evaluate(sample.cosine).pdf;
    path.throughput =
        walk.bounce.weight * (sample.weight * walk.totals.bounce_scale / path.extras.survival);

    Bounces bounces = history_.bounces;
    count_volume_bounce(launch_.scene.integrator, path.flags, bounces, path.extras);
    path.decide_fate(bounces, random.w);
    const PathFootprint footprint = load(path.paths().footprint + path.item);
    // As in Cycles, the footprint starts anew from a point.
    const float spread = widened(launch_.scene.integrator, footprint.spread, phase.spread());
    path.go_on({position_at(walk.bounce.t), 0},
               {around(end_.direction, sample.cosine, random.y), kLargest}, kNone, kNone, pdf,
               {history_.sample, bounces, min(history_.min_pdf, pdf)},
               {kNoNormal, 0, spread, footprint.time});
  }

  const Launch& launch_;
  PathState<true> path_;
  PathHistory history_;
  RayStart start_;
  RayEnd end_;
  Sampler sampler_;
};

}  // namespace kiln::kernel
