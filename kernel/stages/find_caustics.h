#pragma once

// Shadow caustics. Where a receiver's light sample lies behind casters, this stage finds its way
// through them. It has three launches, and the casters' materials run between these.

#include "kernel/caustics/manifold.h"
#include "kernel/caustics/refraction.h"
#include "kernel/closure/dispersion.h"
#include "kernel/stages/path_state.h"

namespace kiln::kernel {

class CausticSearch {
 public:
  KERNEL_FN CausticSearch(const Launch& launch, uint32_t item)
      : scene_(launch.scene),
        queues_(launch.queues),
        casters_(launch.queues.caustics),
        path_(launch, item, load(&queues_.paths.source[item].flags)),
        link_(casters_.links[item]),
        state_(queues_.paths.extras[item].caustics),
        history_(queues_.paths.history[item]),
        time_(load(&queues_.paths.footprint[item].time)),
        first_(item * kMostCasters) {}

  // Takes a light sample, and lists the casters on the straight way to it.
  KERNEL_FN void seed() {
    const ObjectOptions& options =
        object_options_of(scene_, load(queues_.hit_instances + path_.item));
    arrive_on(options.flags);
    if (!takes_caustics(options.flags)) return;
    path_.extras.receiver_set = options.receiver_set;
    const ShadingPoint point = receiver();
    const LightSample sample =
        path_.sample_light(path_.receiver_at(point.position, pack_direction(point.normal), false),
                           draw(SampleUse::Light), point.bounces, point.primitive, point.instance);
    if (sample.pdf == 0 || (sample.flags & kCastsCaustics) == 0 ||
        dot(sample.direction, point.normal) < 0)
      return;
    const uint32_t count = find_casters({.start = {point.position, 0},
                                         .end = {sample.direction, sample.distance},
                                         .source_primitive = point.primitive,
                                         .source_instance = point.instance,
                                         .visibility = kTransmissionRay,
                                         .time = time_});
    if (count == kNone) return;
    state_ &= ~kUnblurred;
    if (count == 0 || !is_within_limits(count)) return;
    // Cycles divides by the probability of choosing a distant light twice.
    const float again =
        sample.distance == kLargest ? sample.pdf / (sample.chosen * sample.weighing_pdf) : 1;
    link_ = {sample.direction,
             sample.emitter,
             sample.arriving * again,
             sample.flags,
             {},
             count,
             {sample.direction, sample.distance},
             sample.chosen};
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count; ++i)
      casters_.in_use[append(&queues_.counters->casters)] = first_ + i;
  }

  // Moves the hits on the casters to where they refract the light.
  KERNEL_FN void walk() {
    const uint32_t count = link_.casters;
    link_.casters = 0;
    const ShadingPoint point = receiver();
    const Emitter lamp = load(scene_.lights.emitters + link_.emitter);
    const bool is_distant =
        link_.end.t_max == kLargest || (lamp.head.kind == EmitterKind::Area && lamp.beam.edge == 0);
    const float3 light =
        is_distant ? link_.direction : point.position + link_.direction * link_.end.t_max;
    Manifold chain(scene_, queues_.counters,
                   {point.position, point.true_normal, point.primitive, point.instance, light,
                    is_distant, time_});
    const float4 random = draw(SampleUse::Scatter);
    KERNEL_NO_UNROLL
    for (uint32_t at = first_; at < first_ + count; ++at) {
      const CasterLobe& found = casters_.lobes[at];
      if (found.is_found == 0) return;
      const auto lobe = bit_cast<Lobe>(found.lobe);
      chain.add(casters_.hits[at], casters_.hit_instances[at],
                {found.is_from_inside != 0 ? 1 / lobe.shape.ior : lobe.shape.ior,
                 sample_tilt(lobe, {random.x, random.y})});
    }
    state_ |= kUnblurred;
    if (!chain.solve()) return;
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count; ++i) {
      const ProbeRay ray = chain.ray_to(i, chain[i].position, 1);
      const Intersection met = find_hit(scene_, ray, queues_.counters);
      const bool is_own =
          met.instance == chain[i].instance && ray.end.t_max - met.hit.t <= Manifold::kNearest;
      if (met.instance != kNone && !is_own) return;
      casters_.hits[first_ + i] = chain[i].hit;
      casters_.end[first_ + i] = ray.end;
    }
    link_.casters = count;
    link_.direction = casters_.end[first_].direction;
    link_.exit = chain[count - 1].position;
    reach_light(lamp, chain.towards_light(count - 1), chain.focus(), is_distant);
  }

  // Dims the light by the casters' materials, and leaves it for the receiver.
  KERNEL_FN void finish() {
    const uint32_t end = first_ + link_.casters;
    bool disperses = false;
    KERNEL_NO_UNROLL
    for (uint32_t at = first_; at < end; ++at) {
      const CasterLobe& found = casters_.lobes[at];
      if (found.is_found == 0) return;
      const float3 outgoing = (at + 1 < end ? casters_.end[at + 1] : link_.end).direction;
      link_.arriving *= facet_transmittance(bit_cast<Lobe>(found.lobe), -casters_.end[at].direction,
                                            outgoing, scene_.energy);
      disperses |= found.disperses != 0;
    }
    if (disperses && !path_.has(kSpectral))
      link_.arriving *= path_band(scene_, {scene_.bake.noise_of(path_.pixel), history_.sample, 0,
                                           nullptr, nullptr})
                            .color;
    if (is_finite(link_.arriving)) state_ |= kLinked;
  }

 private:
  static constexpr uint32_t kMostCrossings = 10;
  static constexpr float kBrightest = 2;  // Cycles' limit to the focus.

  KERNEL_FN float4 draw(SampleUse use) const {
    return Sampler(scene_.sobol, scene_.integrator.noise, scene_.bake.noise_of(path_.pixel),
                   history_.sample)
        .draw(use, vertex_number(history_.bounces, path_.flags));
  }

  KERNEL_OUTLINED ShadingPoint receiver() const {
    const uint32_t item = path_.item;
    return any_surface_at(scene_, load(queues_.hits + item), load(queues_.hit_instances + item),
                          load(queues_.paths.end + item).direction, path_.flags, history_.bounces,
                          0, time_)
        .point;
  }

  KERNEL_FN void arrive_on(uint32_t role) {
    state_ &= kAfterReceiver | kUnblurred;
    if ((role & kCausticCaster) != 0)
      state_ |= kOnCaster | ((state_ & kAfterReceiver) != 0 ? kIgnoresCausticLights : 0U);
    if ((role & kCausticReceiver) != 0) state_ |= kAfterReceiver;
  }

  KERNEL_FN bool takes_caustics(uint32_t role) const {
    return (role & kCausticReceiver) != 0 && !path_.has(kLastBounce | kLastSurface);
  }

  // Returns their number, or kNone if they cannot cast a caustic.
  KERNEL_FN uint32_t find_casters(ProbeRay ray) const {
    const PathFootprint footprint = load(queues_.paths.footprint + path_.item);
    const float width = footprint.width + footprint.spread * load(&queues_.hits[path_.item].t);
    uint32_t count = 0;
    KERNEL_NO_UNROLL
    for (uint32_t crossing = 0; crossing < kMostCrossings; ++crossing) {
      const Intersection met = find_hit(scene_, ray, queues_.counters);
      if (met.instance == kNone) break;
      ray.start.t_min = as_float(as_uint(max(met.hit.t, 1e-30f)) + 1);
      ray.source_primitive = met.hit.primitive;
      ray.source_instance = met.instance;
      if ((object_options_of(scene_, met.instance).flags & kCausticCaster) == 0) continue;
      if (count == kMostCasters || !is_smooth_triangle(scene_, met)) return kNone;
      const uint32_t at = first_ + count++;
      Bounces bounces = history_.bounces;
      bounces.overall += count;
      bounces.by_kind += Bounces::kOneDiffuse + (count - 1) * Bounces::kOneTransmission;
      casters_.hits[at] = met.hit;
      casters_.hit_instances[at] = met.instance;
      casters_.end[at] = ray.end;
      casters_.source[at] = {met.hit.primitive, met.instance, kDiffuseRay, path_.pixel};
      casters_.history[at] = {history_.sample, bounces, kLargest};
      casters_.footprint[at] = {0, width, 0, time_};
    }
    return count;
  }

  KERNEL_FN bool is_within_limits(uint32_t casters) const {
    const Integrator& limits = scene_.integrator;
    const Bounces bounces = history_.bounces;
    return bounces.transmission() + casters - 1 <= limits.transmission_bounces &&
           bounces.diffuse() + 1 <= limits.diffuse_bounces &&
           bounces.total() + casters <= limits.max_bounces;
  }

  // Makes the light sample one that was taken at the last caster.
  KERNEL_FN void reach_light(const Emitter& lamp, const Heading& way, float focus,
                             bool is_distant) {
    const float3 to_center = lamp.shape.position - link_.exit;
    if (is_distant) {
      // As in Cycles, a parallel beam lights the last caster even where that is outside it.
      if (link_.end.t_max != kLargest) link_.end.t_max = dot(to_center, way.direction);
      link_.arriving *= min(focus, kBrightest);
      return;
    }
    EmitterSample path = disc_path(lamp, to_center, way.direction, 1 / way.inverse_length);
    float facing = 1;
    if (lamp.head.kind == EmitterKind::Area) {
      path = hit_area_lamp(lamp, link_.exit, way.direction);
      facing = dot(lamp.shape.axis, way.direction);
    } else if ((lamp.head.flags & kSphere) != 0) {
      path = sphere_path(lamp, to_center, way.direction);
      facing = dot(way.direction * path.distance - to_center, way.direction) / lamp.shape.radius;
    }
    const float limit = kBrightest * square(path.distance) / fabsf(facing);
    link_.arriving = lamp.source.radiance *
                     (min(focus, limit) * safe_divide(path.scale, path.pdf * link_.chosen));
    link_.end = {way.direction, path.distance};
  }

  const SceneView& scene_;
  const Queues& queues_;
  const CausticQueues& casters_;
  PathState<true> path_;
  CausticLink& link_;
  uint32_t& state_;
  PathHistory history_;
  float time_;
  uint32_t first_;
};

namespace stages {

struct find_caustics {
  static KERNEL_FN uint32_t count(const Launch& launch) { return launch.queues.counters->paths; }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const Queues& queues = launch.queues;
    uint32_t& casters = queues.caustics.links[item].casters;
    if (launch.task == Task::CausticSeeds) {
      casters = 0;
      if (queues.sort_keys[item] != kSkipShading) CausticSearch(launch, item).seed();
    } else if (launch.task == Task::CausticWalks) {
      if (casters > 0) CausticSearch(launch, item).walk();
    } else {
      if (casters > 0) CausticSearch(launch, item).finish();
      if ((queues.paths.extras[item].caustics & kUnblurred) != 0)
        queues.paths.history[item].min_pdf = kLargest;
    }
  }
};

}  // namespace stages
}  // namespace kiln::kernel
