#pragma once

// What happens at a surface once its material has run: emission, a light sample and a bounce.

#include "kernel/closure/bsdf.h"
#include "kernel/closure/dispersion.h"
#include "kernel/film/film.h"
#include "kernel/geometry/terminator.h"
#include "kernel/light/any_light.h"
#include "kernel/sampling/sobol.h"
#include "kernel/stages/path_rules.h"
#include "kernel/stages/stage.h"

namespace kiln::kernel {

template <bool kFull>
class Scattering {
  using Bsdf = kernel::Bsdf<kFull>;

 public:
  KERNEL_FN Scattering(const Launch& launch, uint32_t item, const SurfaceHit& hit,
                       const Closures& closures)
      : launch_(launch),
        scene_(launch.scene),
        item_(item),
        hit_(hit),
        closures_(closures),
        flags_(hit.point.path_flags),
        pixel_(load(&launch.queues.paths.source[item].pixel)),
        throughput_(load(launch.queues.paths.weight + item).throughput),
        sampler_(scene_.sobol, scene_.integrator.seed, pixel_,
                 load(&launch.queues.paths.history[item].sample)) {}

  KERNEL_FN void run() {
    const ShadingPoint& point = hit_.point;
    if (closures_.holdout != 0 && (flags_ & kSeesFilm) != 0) {
      add_transparency(launch_.film, pixel_, closures_.holdout * average(throughput_));
    }
    if (!is_zero(closures_.emission)) add_emission();
    if ((flags_ & kLastSurface) != 0) return;
    throughput_ = throughput_ / survival(scene_.integrator, flags_, point.bounces, throughput_);
    if constexpr (kFull) narrow_to_band(scene_, closures_, flags_, throughput_);

    const uint32_t object = load(&scene_.instances[point.instance].identity.object);
    const Bsdf bsdf(
        closures_, point.incoming, (material_flags(scene_, point.material) & kBumpCorrection) != 0,
        scene_.integrator.blender_version, load(&scene_.objects[object].terminator_frequency));
    if ((flags_ & kNeedsGuides) != 0) write_guides();
    if (!(bsdf.total_weight > 0)) return;
    packed_normal_ = pack_direction(closures_.normal);
    if (bsdf.has_rough_lobe) sample_light(bsdf);
    bounce(bsdf);
  }

 private:
  KERNEL_FN void add_emission() const {
    const ShadingPoint& point = hit_.point;
    float weight = 1;
    const uint32_t sampled_side = point.backfacing ? kSampledBack : kSampledFront;
    if ((flags_ & kUnsampled) == 0 &&
        (material_flags(scene_, point.material) & sampled_side) != 0) {
      weight = share_against_light_sample();
    }
    add_light(launch_.film, scene_.integrator, pixel_, throughput_ * closures_.emission * weight,
              point.bounces.total());
  }

  KERNEL_FN float share_against_light_sample() const {
    const ShadingPoint& point = hit_.point;
    const LightsView& lights = scene_.lights;
    const uint32_t first = load(&scene_.instances[point.instance].identity.first_emitter);
    if (first == kNone) return 1;
    const uint32_t emitter = load(lights.triangle_emitters + first +
                                  load(&scene_.bvh.triangles[point.triangle].primitive));
    if (emitter == kNone) return 1;

    const PathQueue& paths = launch_.queues.paths;
    const Receiver receiver =
        receiver_of(load(paths.start + item_).origin, load(&paths.footprint[item_].normal), flags_);
    const float chosen = LightSelector(lights, receiver).probability(emitter);
    const Emitter::Shape shape = load(&lights.emitters[emitter].shape);
    return mis_weight(load(&paths.weight[item_].pdf),
                      chosen * TriangleView(shape, receiver.position).pdf(shape, point.ray_length));
  }

  // The denoiser looks through mirrors and clear surfaces, to the first that is mostly rough.
  KERNEL_FN void write_guides() {
    float3 albedo = {};
    float3 normal = {};
    float rough = 0;
    float total = fabsf(average(closures_.transparency));
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < closures_.count; ++i) {
      const Lobe& lobe = closures_.lobes[i];
      const float weight = lobe.share.sample_weight;
      const bool facets = lobe.kind() == LobeKind::Microfacet;
      const float3 color =
          lobe.share.weight * (lobe.has(kMetalFresnel) ? xyz(lobe.color) : splat(1));
      albedo += color * safe_divide(weight, average(color));
      normal += lobe.orientation.normal * weight;
      total += weight;
      if (!facets || lobe.shape.x * lobe.shape.y > square(0.075f)) rough += weight;
    }
    if (total > 0 && rough * 4 <= total) return;
    add_guides(launch_.film, pixel_, throughput_ * albedo, normalize_or(normal, closures_.normal));
    flags_ &= ~kNeedsGuides;
  }

  KERNEL_FN void sample_light(const Bsdf& bsdf) const {
    const ShadingPoint& point = hit_.point;
    const LightsView& lights = scene_.lights;
    const float4 random = sampler_.draw(SampleUse::Light, vertex_number(point.bounces));
    const Receiver receiver =
        receiver_of(point.position, packed_normal_, bsdf.transmits ? kBothSides : 0U);
    const LightChoice choice = LightSelector(lights, receiver).select(random.z);
    if (!(choice.probability > 0)) return;
    const Emitter emitter = load(lights.emitters + choice.emitter);
    if (point.bounces.total() > emitter.head.max_bounces) return;
    if (emitter.shape.triangle == point.triangle && emitter.shape.instance == point.instance)
      return;
    const LightPath path = sample_emitter(lights, emitter, point.position, {random.x, random.y});
    if (!(path.scale > 0 && path.pdf > 0)) return;

    // Everything that is needed of the emitter, before the lobes take the registers.
    const float pdf = choice.probability * path.pdf;
    const float3 arriving = emitter.source.radiance * (path.scale / pdf);
    const float limit_scale =
        clamp_scale(lights, emitter, choice.probability, {random.x, random.y});
    const uint32_t light_flags =
        emitter.head.flags | ((as_uint(limit_scale) + 0x8000) & 0xFFFF0000);
    const uint32_t light_triangle = emitter.shape.triangle;

    const LobeValue scattered = bsdf.evaluate(path.direction, light_flags, kNone);
    const float share = (light_flags & kHitByRays) != 0 ? mis_weight(pdf, scattered.pdf) : 1.0f;
    const float3 light = throughput_ * scattered.value * arriving * share;
    if (is_zero(light)) return;

    const ShadowOrigin origin = shadow_origin(hit_, closures_.normal, path.direction);
    RayEnd end = {path.direction, path.distance};
    if (path.distance != kLargest) {
      const float3 way = path.direction * path.distance + (point.position - origin.position);
      end.t_max = length(way);
      end.direction = way / end.t_max;
    }
    const ShadowQueue& shadows = launch_.queues.shadows;
    const uint32_t place = append(&launch_.queues.counters->shadows);
    shadows.start[place] = {origin.position, (light_flags & kCastsShadow) != 0 ? 0.0f : end.t_max};
    shadows.end[place] = end;
    shadows.source[place] = {origin.skips_surface ? point.triangle : kNone, point.instance,
                             light_flags, pixel_};
    shadows.light[place] = {light, choice.emitter};
    shadows.target[place] = {light_triangle, point.bounces, 0.5f};
  }

  KERNEL_FN void bounce(const Bsdf& bsdf) {
    const ShadingPoint& point = hit_.point;
    const Integrator& integrator = scene_.integrator;
    const PathQueue& paths = launch_.queues.paths;
    float4 random = sampler_.draw(SampleUse::Scatter, vertex_number(point.bounces));
    const uint32_t index = bsdf.pick(random.z);
    Bounces bounces = point.bounces;

    if (index == closures_.count) {
      pass_through(integrator, flags_, bounces);
      throughput_ *= closures_.transparency * (bsdf.total_weight / bsdf.transparent_weight());
      const PathHistory history = load(paths.history + item_);
      const float just_beyond = as_float(as_uint(max(point.ray_length, 1e-30f)) + 1);
      return go_on({load(paths.start + item_).origin, just_beyond}, load(paths.end + item_),
                   load(&paths.weight[item_].pdf), {history.sample, bounces, history.min_pdf},
                   load(paths.footprint + item_), random.w);
    }

    const Lobe& lobe = closures_.lobes[index];
    if (kFull && lobe.kind() == LobeKind::Portal) return enter_portal(bsdf, lobe, random.w);
    LobeSample sample = bsdf.sample(index, {random.x, random.y, random.z}, point.true_normal);
    const bool transmitted = (sample.flags & kTransmissionRay) != 0;
    if (sample.flags == 0) return;
    sample.direction = normalize(sample.direction);
    const LobeValue scattered =
        (sample.flags & kSingular) != 0
            ? bsdf.singular_value(index, sample)
            : bsdf.evaluate(sample.direction, kAllRays, index, sample.singular);
    if (!(scattered.pdf > 0) || is_zero(scattered.value)) return;
    throughput_ *= scattered.value / scattered.pdf;

    const bool clear_glass =
        transmitted && (sample.flags & kGlossyRay) != 0 &&
        integrator.transparent_glass_alpha >= 0 &&
        lobe.shape.x * lobe.shape.y <= square(integrator.transparent_glass_alpha);
    if (!clear_glass) flags_ &= ~kSeesFilm;
    count_bounce(integrator, sample.flags | (bsdf.transmits ? kBothSides : 0U), flags_, bounces);
    const PathHistory history = load(paths.history + item_);
    const PathFootprint footprint = load(paths.footprint + item_);
    go_on({leave_surface(hit_, sample.direction), 0}, {sample.direction, kLargest}, scattered.pdf,
          {history.sample, bounces, min(history.min_pdf, scattered.pdf)},
          {packed_normal_, point.footprint, footprint.spread, footprint.time}, random.w);
  }

  // It counts as a transparent surface, but no light sample sees through it.
  KERNEL_FN void enter_portal(const Bsdf& bsdf, const Lobe& lobe, float roulette) {
    const PathQueue& paths = launch_.queues.paths;
    PathHistory history = load(paths.history + item_);
    PathFootprint footprint = load(paths.footprint + item_);
    footprint.width = hit_.point.footprint;
    pass_through(scene_.integrator, flags_, history.bounces);
    if (history.bounces.portals() < 255) history.bounces.overall += Bounces::kOnePortal;
    flags_ |= kUnsampled;
    throughput_ *= lobe.share.weight * (bsdf.total_weight / lobe.share.sample_weight);
    const float3 direction = xyz(lobe.tint);
    const bool moves = length_squared(xyz(lobe.color) - hit_.point.position) > 1e-9f;
    go_on({moves ? xyz(lobe.color) : leave_surface(hit_, direction), 0}, {direction, kLargest},
          load(&paths.weight[item_].pdf), history, footprint, roulette, moves);
  }

  // As in Cycles, a path that loses the roulette still gathers the emission that it meets next.
  KERNEL_FN void go_on(const RayStart& start, const RayEnd& end, float pdf,
                       const PathHistory& history, const PathFootprint& footprint, float roulette,
                       bool moved = false) {
    if (!is_finite(throughput_)) return;
    if (roulette >= survival(scene_.integrator, flags_, history.bounces, throughput_))
      flags_ |= kLastSurface;
    const PathQueue& next = launch_.queues.next_paths;
    const uint32_t place = append(&launch_.queues.counters->next_paths);
    next.start[place] = start;
    next.end[place] = end;
    next.source[place] = {moved ? kNone : hit_.point.triangle, hit_.point.instance, flags_, pixel_};
    next.weight[place] = {throughput_, pdf};
    next.history[place] = history;
    next.footprint[place] = footprint;
  }

  const Launch& launch_;
  const SceneView& scene_;
  uint32_t item_;
  const SurfaceHit& hit_;
  const Closures& closures_;
  uint32_t flags_;
  uint32_t pixel_;
  float3 throughput_;
  Sampler sampler_;
  uint32_t packed_normal_ = 0;
};

}  // namespace kiln::kernel
