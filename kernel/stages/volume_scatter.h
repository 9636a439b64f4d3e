#pragma once

// What happens to a path on its way through volumes: emission, a light sample, and either a bounce
// or a dimmer arrival.

#include "kernel/stages/emitter_hits.h"
#include "kernel/stages/media.h"
#include "kernel/volume/equiangular.h"

namespace kiln::kernel {

template <bool kPrograms>
class VolumeScattering {
 public:
  KERNEL_FN VolumeScattering(const Launch& launch, uint32_t item)
      : launch_(launch),
        path_(launch, item, launch.queues.paths.source[item].flags),
        history_(load(path_.paths().history + item)),
        start_(load(path_.paths().start + item)),
        end_(path_.paths().end[item]),
        sampler_(launch.scene.sobol, launch.scene.integrator.seed, path_.pixel, history_.sample) {}

  KERNEL_FN void run() {
    const Queues& queues = launch_.queues;
    const uint32_t item = path_.item;
    const float4 random = draw(SampleUse::Medium);
    const bool missed = queues.hit_instances[item] == kNone;
    Media<kPrograms> media = {launch_,          path_volumes(launch_, item),
                              start_.origin,    end_.direction,
                              path_.flags,      history_.bounces,
                              as_uint(random.w)};
    if (missed) media.reach_the_world();
    if (media.is_empty()) return;
    const float surface = missed ? kLargest : queues.hits[item].t;
    const float reach = nearest_lamp(surface);
    const ObjectOptions* options =
        media.stack.count() == 0
            ? nullptr
            : &object_options_of(launch_.scene, volume_instance(media.stack[0]));

    const bool scatters = !path_.has(kLastBounce | kLastSurface);
    PathState<true> scattered = path_;
    scattered.extras.receiver_set = options != nullptr ? options->receiver_set : 0;
    const float4 aim = draw(SampleUse::Medium, 1);
    const Equiangular aimed = scatters ? aim_at_light(scattered, reach, aim) : Equiangular();
    March march = {path_.throughput, random.x, aimed.span > 0 ? aimed.sample(aim.x) : -1};
    const Steps steps = media.begin(start_.t_min, reach, random.y, aim.z);
    const float least = kFaint * largest(abs(path_.throughput));
    float roulette = unit_float(mix_bits(as_uint(random.y)));
    KERNEL_NO_UNROLL
    for (uint32_t step = 0; step < steps.count; ++step) {
      if (step > 0) march.throughput = thinned(march.throughput, least, roulette);
      if (is_zero(march.throughput)) break;
      const Medium medium = media.at(steps.probe(step));
      if (!is_zero(medium.extinction)) media.note_if_too_few(steps, step);
      if (!march.add(medium, steps.from(step), steps.length(step))) break;
    }
    path_.add(march.emitted, history_.bounces.total(),
              options != nullptr ? options->light_group : launch_.scene.object_options.world_group);

    float scatter_probability = 0;
    if (scatters && march.scattered > 0) {
      const float t = march.picked.sample(random.z);
      scatter_probability = march.scattered / (march.scattered + sum(abs(march.throughput)));
      if (!scattered.has(kViaSurface)) scattered.flags |= kViaVolume;
      // An endless ray ends dark in the thinnest fog, so only its way to the light counts.
      const float clearness =
          reach == kLargest ? expf(-average(media.steady.extinction) * max(aimed.nearest, 0.0f))
                            : sum(abs(march.throughput)) / sum(abs(path_.throughput));
      if (!is_before_catcher(path_.flags))
        sample_light(scattered, march, aimed, saturate(clearness), t, aim.w);
      if (random.w < scatter_probability) {
        bounce(scattered, march, t, scatter_probability);
        march.throughput = {};
      }
    }
    if (is_zero(march.throughput)) return cut_ray(0, 0);
    path_.throughput = march.throughput / (1 - scatter_probability);
    queues.paths.weight[item].throughput = path_.throughput;
    if (reach < surface) pass_lamp(reach);
  }

 private:
  KERNEL_FN float4 draw(SampleUse use, uint32_t round = 0) const {
    const uint32_t segment = 2 * path_.extras.crossings + round + 1;
    return sampler_.draw(use, vertex_number(history_.bounces) + (segment << 16));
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

  // At a light that matters to a random place on the segment; a few tries, since a narrow beam
  // lights little of it. An endless one counts as far as the lights are. The last try is nearest
  // to them, where a beam is narrowest.
  KERNEL_FN Equiangular aim_at_light(const PathState<true>& path, float reach,
                                     float4 random) const {
    const LightsView& lights = launch_.scene.lights;
    if (lights.tree == nullptr) return {};
    const bool is_fogged = lights.is_fogged != 0 && lights.distant_count > 0;
    const float pick = is_fogged ? mix(kLeastGroupShare, 1.0f, random.z) : random.z;
    const float3 to_lights = load(&lights.tree[kRootChildren].center) - start_.origin;
    const float range = reach < kLargest ? reach - start_.t_min : 2 * length(to_lights);
    KERNEL_NO_UNROLL
    for (int attempt = 0; attempt < 5; ++attempt) {
      const float t = attempt < 4 ? start_.t_min + range * fract(random.y + float(attempt) / 4)
                                  : clamp(dot(to_lights, end_.direction), start_.t_min, reach);
      const LightChoice choice =
          LightSelector(lights, path.receiver_at(position_at(t), kNoNormal, true))
              .select(pick, random.z);
      if (!(choice.probability > 0) || choice.light.emitter < lights.distant_count) continue;
      return {start_.origin, end_.direction, start_.t_min, reach,
              emitter_of(launch_.scene, choice.light)};
    }
    return {};
  }

  // Thin media favour the place that was aimed at a light, and dense ones that picked by density.
  KERNEL_FN void sample_light(const PathState<true>& path, const March& march,
                              const Equiangular& aimed, float clearness, float picked,
                              float random) const {
    const float equiangular_probability = aimed.span > 0 ? mix(0.2f, 0.8f, clearness) : 0.0f;
    const MarchStep march_step = random < equiangular_probability ? march.marked : march.picked;
    const float t = random < equiangular_probability ? march.mark : picked;
    if (march_step.length == 0) return;
    const float pdf =
        mix(march_step.density_at(t) / march.scattered, aimed.pdf(t), equiangular_probability);

    const Receiver receiver = path.receiver_at(position_at(t), kNoNormal, true);
    LightSample sample =
        path.sample_light(receiver, draw(SampleUse::Light), history_.bounces, kNone, kNone);
    if (sample.pdf == 0 || (sample.flags & kVolumeRay) == 0) return;
    const PhaseValue phase = march_step.phase.evaluate(dot(sample.direction, end_.direction));
    const float3 light = march_step.throughput_at(t) * march_step.phase_scattering *
                         sample.arriving *
                         (phase.value * sample.share(phase.pdf) / (pdf * path.extras.survival));
    if (is_zero(light) || !is_finite(light)) return;
    const bool needs_job =
        path.scale_clamp(sample, receiver.position, light, phase.pdf, history_.bounces);
    const uint32_t place =
        path.queue_shadow(sample, light, position_at(t), {sample.direction, sample.distance},
                          {kNone, kNone, 0, 0}, history_.bounces);
    launch_.queues.shadows.pass_weights[place] = path.pass_weights;
    if (needs_job) path.queue_clamp_job(place, sample, phase.pdf, kNoNormal, true);
  }

  KERNEL_FN void bounce(PathState<true>& path, const March& march, float t,
                        float scatter_probability) const {
    const MarchStep& march_step = march.picked;
    if (path.has(kNeedsGuides)) {
      const float3 albedo = safe_divide(march_step.scattering, march_step.extinction);
      add_if_wanted(launch_.film, kGuideAlbedo, path.pixel,
                    albedo * path.pass_weights.guide_weight());
      add_if_wanted(launch_.film, kGuideNormal, path.pixel,
                    transform_direction(launch_.scene.camera.to_world, {0, 0, 1}));
    }
    const float4 random = draw(SampleUse::Scatter);
    const PhaseSample sample = march_step.phase.sample(random.x);
    const float pdf = march_step.phase.evaluate(sample.cosine).pdf;
    path.throughput = march_step.throughput_at(t) * march_step.phase_scattering *
                      (sample.weight * march.scattered /
                       (march_step.density_at(t) * scatter_probability * path.extras.survival));

    Bounces bounces = history_.bounces;
    count_volume_bounce(launch_.scene.integrator, path.flags, bounces, path.extras);
    path.decide_fate(bounces, random.w);
    const PathFootprint footprint = load(path.paths().footprint + path.item);
    // As in Cycles, the footprint starts anew from a point.
    const float spread =
        widened(launch_.scene.integrator, footprint.spread, march_step.phase.spread());
    path.go_on({position_at(t), 0}, {around(end_.direction, sample.cosine, random.y), kLargest},
               kNone, kNone, pdf, {history_.sample, bounces, min(history_.min_pdf, pdf)},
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
