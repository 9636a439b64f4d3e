#pragma once

// What happens at a surface once its material has run: emission, a light sample and a bounce.

#include "kernel/closure/bsdf.h"
#include "kernel/closure/dispersion.h"
#include "kernel/closure/mean_spread.h"
#include "kernel/geometry/terminator.h"
#include "kernel/stages/bake_filter.h"
#include "kernel/stages/guides.h"
#include "kernel/stages/motion_passes.h"
#include "kernel/stages/path_state.h"
#include "kernel/stages/surface_passes.h"
#include "kernel/subsurface/entry.h"

namespace kiln::kernel {

// `kRare` adds the lobes that only the full variant's operations make.
template <bool kFull, bool kRare>
class Scattering {
  using Bsdf = kernel::Bsdf<kFull, kRare>;

 public:
  KERNEL_FN Scattering(const Launch& launch, uint32_t item, const SurfaceHit& hit,
                       Closures& closures)
      : launch_(launch),
        scene_(launch.scene),
        hit_(hit),
        closures_(closures),
        path_(launch, item, hit.point.path_flags),
        sampler_(scene_.sobol, scene_.integrator.noise,
                 kFull ? scene_.bake.noise_of(path_.pixel) : path_.pixel,
                 load(&launch.queues.paths.history[item].sample)) {}

  KERNEL_FN void run() {
    const ShadingPoint& point = hit_.point;
    if (kFull && path_.has(kFromBelow)) {
      leave_subsurface(closures_);
    } else if (!arrive()) {
      return;
    }
    if constexpr (kRare) narrow_to_band(scene_, closures_, path_.flags, path_.throughput);
    if (is_baked() && scene_.bake.mode >= BakeMode::Surface) return;
    if (kFull && !path_.has(kCatcherPass)) sample_occlusion();
    if (is_baked()) {
      if (scene_.bake.mode == BakeMode::Occlusion) return;
      closures_.transparency = {};
    }

    const uint32_t object = load(&scene_.instances[point.instance].identity.object);
    Bsdf bsdf(
        closures_, point.incoming, (material_flags(scene_, point.material) & kBumpCorrection) != 0,
        scene_.integrator.blender_version, load(&scene_.objects[object].terminator_frequency));
    bsdf.on_curve = point.on_curve();
    const bool adds_light = !kFull || !(is_before_catcher(path_.flags) ||
                                        (is_baked() && scene_.bake.omits(kNoDirectLight)));
    if (!(bsdf.total_weight > 0)) return;
    packed_normal_ = pack_direction(closures_.normal);
    if (bsdf.has_rough_lobe && adds_light) sample_light(bsdf);
    bounce(bsdf);
  }

 private:
  // Whether this is the surface of a bake. A bake that needs no such rules may use any variant.
  KERNEL_FN bool is_baked() const {
    return kFull && scene_.bake.mode != BakeMode::None && path_.has(kCameraRay);
  }

  KERNEL_FN float4 draw(SampleUse use) const {
    return sampler_.draw(use, vertex_number(hit_.point.bounces, kFull ? path_.flags : 0));
  }

  // All that comes before scattering. Returns whether the path goes on.
  KERNEL_FN bool arrive() {
    const ShadingPoint& point = hit_.point;
    if (kFull && scene_.bake.omits(kNoEmission)) closures_.emission = {};
    if (is_baked()) {
      drop_omitted_lobes(scene_.bake, closures_);
      closures_.holdout += average(closures_.transparency);  // What lies behind it is not baked.
    }
    if (path_.has(kSeesFilm) && !hold_out()) return false;
    if (!is_zero(closures_.emission)) add_emission();
    if (path_.has(kLastSurface)) return false;
    path_.throughput = path_.throughput / (kFull ? path_.extras.survival
                                                 : survival(scene_.integrator, path_.flags,
                                                            point.bounces, path_.throughput));

    const bool was_described = path_.has(kDescribed);
    if (launch_.film.has_surface_passes != 0 && path_.has(kSeesFilm) && !path_.has(kCatcherPass)) {
      const SurfacePasses passes(launch_.film, path_.pixel, point, closures_);
      const uint32_t sample = load(&path_.paths().history[path_.item].sample);
      if (!path_.has(kDescribed) && passes.write_geometry<kFull>(sample)) path_.flags |= kDescribed;
      if constexpr (kFull) passes.write_layers<kRare>(path_.throughput);
    }
    if (kFull && scene_.shutter.gives_vectors != 0)
      write_motion(path_.has(kDescribed) && !was_described);
    if (path_.has(kNeedsGuides)) {
      const float distance = point.ray_length - load(&path_.paths().start[path_.item].t_min);
      const float3 left =
          write_guides<kRare>(launch_.film, path_.pixel, path_.flags, point, closures_,
                              path_.pass_weights.guide_weight(), distance);
      path_.pass_weights.set_guide_weight(left);
      if (path_.pass_weights.guide == 0) path_.flags &= ~kNeedsGuides;
    }
    return true;
  }

  // The Vector pass has the surface of the data passes, and the denoiser's those of its guides.
  KERNEL_FN void write_motion(bool is_described) const {
    const FilmView& film = launch_.film;
    const uint32_t bounces = hit_.point.bounces.total();
    const bool in_mirror = bounces == 1 && path_.has(kReflected);
    const Plane guide = in_mirror ? kSpecularMotion : kBackwardMotion;
    const bool for_vectors = is_described && film.planes[kMotion] != nullptr;
    const bool for_guide =
        path_.has(kNeedsGuides) && (bounces == 0 || in_mirror) && film.planes[guide] != nullptr;
    if (!for_vectors && !for_guide) return;

    Track track = track_of(hit_.point);
    if (in_mirror && !for_vectors) {
      const Receiver mirror = path_.last_receiver();
      track = mirrored(track, mirror.position, mirror.normal);
    }
    const Track seen = as_seen(scene_, track);
    const float4 vectors = pixel_motion(scene_, seen);
    if (for_vectors) add_vectors(film, path_.pixel, vectors);
    if (for_guide) {
      add_if_wanted(film, guide, path_.pixel,
                    {vectors.x, vectors.y, in_mirror ? 0.0f : depth_gained(scene_.camera, seen)});
    }
  }

  // Returns whether anything is left of the surface.
  KERNEL_FN bool hold_out() {
    if (path_.has(kLastSurface)) closures_.holdout = 0;  // Cycles has no room for the shader then.
    if (kFull && (object_options_of(scene_, hit_.point.instance).flags & kHoldout) != 0) {
      closures_.holdout =
          1 - safe_divide(sum(closures_.transparency * path_.throughput), sum(path_.throughput));
      closures_.emission = {};
      closures_.count = 0;
    }
    if (closures_.holdout == 0) return true;
    add_transparency(launch_.film, path_.pixel, path_.flags,
                     closures_.holdout * average(path_.throughput));
    return closures_.holdout != 1;
  }

  KERNEL_FN void add_emission() const {
    const ShadingPoint& point = hit_.point;
    const uint32_t sampled_side = point.backfacing ? kSampledBack : kSampledFront;
    const bool is_sampled =
        !path_.has(kUnsampled) && (material_flags(scene_, point.material) & sampled_side) != 0;
    uint32_t light_group = kNone;
    if constexpr (kFull) {
      const ObjectOptions& options = object_options_of(scene_, point.instance);
      const uint32_t flags = path_.flags | (is_sampled ? 0U : kUnsampled);
      if (!path_.has(kCameraRay) && !is_found_by_ray(options, flags, path_.extras.receiver_set))
        return;
      light_group = options.light_group;
    }
    const float weight = is_sampled ? share_against_light_sample() : 1.0f;
    path_.add(path_.throughput * closures_.emission * weight, point.bounces.total(), light_group);
  }

  KERNEL_FN float share_against_light_sample() const {
    const ShadingPoint& point = hit_.point;
    const LightsView& lights = scene_.lights;
    const LightId light = light_of_triangle(lights, point.instance, point.primitive);
    if (light.emitter == kNone) return 1;

    const Receiver receiver = path_.last_receiver();
    const float chosen = LightSelector(lights, receiver).probability(light);
    const Emitter::Shape shape = path_.at_own_time(emitter_of(scene_, light).shape);
    const float pdf = TriangleView(shape, receiver.position).pdf(shape, point.ray_length);
    return mis_weight(load(&path_.paths().weight[path_.item].pdf),
                      path_.weighing_pdf(receiver, light, -point.incoming, chosen, pdf));
  }

  // The path as the lights see it from here. A transparent bounce leaves the real one as it is.
  KERNEL_FN PathState<kFull> as_receiver() const {
    PathState<kFull> path = path_;
    if constexpr (kFull)
      path.extras.receiver_set = object_options_of(scene_, hit_.point.instance).receiver_set;
    return path;
  }

  KERNEL_FN bool has_link() const { return kFull && (path_.extras.caustics & kLinked) != 0; }

  // The light that a caster lets through reaches its receivers by their own samples.
  KERNEL_FN bool is_left_to_receivers(const LightSample& sample) const {
    return kFull && (sample.flags & kCastsCaustics) != 0 &&
           (path_.extras.caustics & kOnCaster) != 0 && dot(sample.direction, closures_.normal) < 0;
  }

  KERNEL_FN LightSample linked_sample() const {
    const CausticLink& link = launch_.queues.caustics.links[path_.item];
    return {link.direction, kLargest, link.arriving, 1, (link.flags & ~kHitByRays) | high_half(1),
            link.emitter,   kNone};
  }

  KERNEL_FN void start_at_last_caster(uint32_t place) const {
    const CausticQueues& casters = launch_.queues.caustics;
    const ShadowQueue& shadows = launch_.queues.shadows;
    const CausticLink& link = casters.links[path_.item];
    const uint32_t last = path_.item * kMostCasters + link.casters - 1;
    shadows.start[place] = {link.exit, (link.flags & kCastsShadow) != 0 ? 0.0f : link.end.t_max};
    shadows.end[place] = link.end;
    shadows.source[place].primitive = casters.hits[last].primitive;
    shadows.source[place].instance = casters.hit_instances[last];
    shadows.target[place].bounces = casters.history[last].bounces;
  }

  KERNEL_FN void sample_light(const Bsdf& bsdf) const {
    const ShadingPoint& point = hit_.point;
    PathState<kFull> path = as_receiver();
    const Receiver receiver = path.receiver_at(point.position, packed_normal_, bsdf.transmits);
    LightSample sample = has_link()
                             ? linked_sample()
                             : path.sample_light(receiver, draw(SampleUse::Light), point.bounces,
                                                 point.primitive, point.instance);
    if (sample.pdf == 0 || is_left_to_receivers(sample)) return;

    ByKind parts = {};
    const LobeValue scattered = bsdf.evaluate(sample.direction, sample.flags, kNone, parts);
    const float3 light =
        path.throughput * scattered.value * sample.arriving * sample.share(scattered.pdf);
    if (is_zero(light)) return;
    if (kFull && !path.has(kViaSurface | kViaVolume)) {
      path.flags |= kViaSurface;
      path.pass_weights.set_shares(parts.diffuse, parts.glossy, scattered.value);
    }
    const bool needs_job = !has_link() && path.scale_clamp(sample, point.position, light,
                                                           scattered.pdf, point.bounces);
    const uint32_t place = queue_shadow(path, sample, light, closures_.normal);
    if (has_link()) start_at_last_caster(place);
    if (float2* footprints = launch_.queues.shadows.footprints; kFull && footprints != nullptr) {
      const float spread =
          mean_spread(closures_.lobes, closures_.count, point.incoming, sample.direction);
      footprints[place] = {
          point.footprint,
          widened(scene_.integrator, load(&path.paths().footprint[path.item].spread), spread)};
    }
    if (needs_job)
      path.queue_clamp_job(place, sample, scattered.pdf, packed_normal_, bsdf.transmits);
  }

  KERNEL_FN uint32_t queue_shadow(const PathState<kFull>& path, const LightSample& sample,
                                  float3 light, float3 normal) const {
    const ShadingPoint& point = hit_.point;
    const ShadowOrigin origin = shadow_origin(hit_, normal, sample.direction);
    RayEnd end = {sample.direction, sample.distance};
    if (sample.distance != kLargest) {
      const float3 way = sample.direction * sample.distance + (point.position - origin.position);
      end.t_max = length(way);
      end.direction = way / end.t_max;
    }
    const uint32_t place = path.queue_shadow(
        sample, light, origin.position, end,
        {origin.skips_surface ? point.primitive : kNone, point.instance, 0, 0}, point.bounces);
    if constexpr (kFull) launch_.queues.shadows.pass_weights[place] = path.pass_weights;
    if (path.has_volumes() && dot(sample.direction, point.true_normal) < 0)
      shadow_volumes(launch_, place).cross(point);
    return place;
  }

  // One ray serves the Ambient Occlusion pass and Fast GI's Add method. Its pass weights hold the
  // colour for the latter.
  KERNEL_FN void sample_occlusion() const {
    const Integrator& integrator = scene_.integrator;
    const bool for_pass = launch_.film.planes[kOcclusion] != nullptr && path_.has(kCameraRay);
    if (!for_pass && integrator.ao_added == 0) return;
    float3 color = {};
    float3 normal = {};
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < closures_.count; ++i) {
      const Lobe& lobe = closures_.lobes[i];
      if (!is_diffuse(lobe) || lobe.kind() == LobeKind::Subsurface) continue;
      color += lobe.share.weight;
      normal += lobe.orientation.normal * average(lobe.share.weight);
    }
    normal = normalize_or(normal, closures_.normal);
    const float4 random = draw(SampleUse::Scatter);
    const float3 direction =
        frame_around(normal).to_world(sample_cosine_hemisphere({random.x, random.y}));
    PathState<kFull> path = path_;
    path.flags |= kOcclusionRay;
    path.pass_weights.set_color(color * integrator.ao_added);
    queue_shadow(path,
                 {.direction = direction,
                  .distance = integrator.ao_distance,
                  .arriving = {},
                  .pdf = 1,
                  .flags = kCastsShadow,
                  .emitter = kNone,
                  .primitive = kNone},
                 path.throughput * saturate(splat(1) - closures_.transparency), closures_.normal);
  }

  KERNEL_FN void bounce(const Bsdf& bsdf) {
    const ShadingPoint& point = hit_.point;
    const Integrator& integrator = scene_.integrator;
    float4 random = draw(SampleUse::Scatter);
    const uint32_t index = bsdf.pick(random.z);
    Bounces bounces = point.bounces;

    if (index == closures_.count) {
      pass_through(integrator, path_.flags, bounces);
      path_.throughput *= closures_.transparency * (bsdf.total_weight / bsdf.transparent_weight());
      path_.decide_fate(bounces, random.w);
      return cross(path_.go_past(point.ray_length, point.primitive, point.instance, bounces));
    }

    const Lobe& lobe = closures_.lobes[index];
    if (kRare && lobe.kind() == LobeKind::Subsurface) return go_below(lobe, bsdf, random);
    if (kRare && lobe.kind() == LobeKind::Portal) return enter_portal(lobe, bsdf, random.w);
    LobeSample sample = bsdf.sample(index, {random.x, random.y, random.z}, point.true_normal);
    const bool transmitted = (sample.flags & kTransmissionRay) != 0;
    if (sample.flags == 0) return;
    sample.direction = normalize(sample.direction);
    ByKind parts = {};
    const bool singular = (sample.flags & kSingular) != 0;
    const LobeValue scattered =
        singular ? bsdf.singular_value(index, sample)
                 : bsdf.evaluate(sample.direction, kAllRays, index, parts, sample.singular);
    if (!(scattered.pdf > 0) || is_zero(scattered.value)) return;
    path_.throughput *= scattered.value / scattered.pdf;

    const bool clear_glass =
        transmitted && (sample.flags & kGlossyRay) != 0 &&
        integrator.transparent_glass_alpha >= 0 &&
        lobe.shape.x * lobe.shape.y <= square(integrator.transparent_glass_alpha);
    if (!clear_glass) path_.flags &= ~kSeesFilm;
    if constexpr (kFull) {
      if (singular && !transmitted) parts.glossy = scattered.value;
      if (bounces.total() == 0)
        path_.pass_weights.set_shares(parts.diffuse, parts.glossy, scattered.value);
      if (!path_.has(kSeesFilm | kViaVolume)) path_.flags |= kViaSurface;
      if ((sample.flags & kDiffuseRay) != 0) path_.flags |= kAfterDiffuse;
      path_.extras.receiver_set = object_options_of(scene_, point.instance).receiver_set;
    }
    count_bounce(integrator, sample.flags | (bsdf.transmits ? kBothSides : 0U), path_.flags,
                 bounces);
    path_.decide_fate(bounces, random.w);
    const PathHistory history = load(path_.paths().history + path_.item);
    const PathFootprint footprint = load(path_.paths().footprint + path_.item);
    const float spread = widened(integrator, footprint.spread, singular ? 0 : spread_of(lobe));
    const uint32_t place =
        path_.go_on({leave_surface(hit_, sample.direction), 0}, {sample.direction, reach(bounces)},
                    point.primitive, point.instance, scattered.pdf,
                    {history.sample, bounces, min(history.min_pdf, scattered.pdf)},
                    {packed_normal_, point.footprint, spread, footprint.time});
    if (transmitted) cross(place);
  }

  KERNEL_FN float reach(Bounces bounces) const {
    if (!kFull || !is_ambient_bounce(scene_.integrator, bounces)) return kLargest;
    const float own = object_options_of(scene_, hit_.point.instance).ao_distance;
    return own > 0 ? own : scene_.integrator.ao_distance;
  }

  // The path at this place in the next wave has gone through the surface.
  KERNEL_FN void cross(uint32_t place) const {
    if (path_.has_volumes() && place != kNone) next_volumes(launch_, place).cross(hit_.point);
  }

  // It counts as a transparent surface, but no light sample sees through it.
  KERNEL_FN void enter_portal(const Lobe& lobe, const Bsdf& bsdf, float roulette) {
    const ShadingPoint& point = hit_.point;
    PathHistory history = load(path_.paths().history + path_.item);
    PathFootprint footprint = load(path_.paths().footprint + path_.item);
    footprint.width = point.footprint;
    pass_through(scene_.integrator, path_.flags, history.bounces);
    if (history.bounces.portals() < 255) history.bounces.overall += Bounces::kOnePortal;
    path_.flags |= kUnsampled;
    path_.throughput *= lobe.share.weight * (bsdf.total_weight / lobe.share.sample_weight);
    path_.decide_fate(history.bounces, roulette);
    const float3 direction = xyz(lobe.tint);
    const bool moves = length_squared(xyz(lobe.color) - point.position) > 1e-9f;
    cross(path_.go_on({moves ? xyz(lobe.color) : leave_surface(hit_, direction), 0},
                      {direction, kLargest}, moves ? kNone : point.primitive, point.instance,
                      load(&path_.paths().weight[path_.item].pdf), history, footprint));
  }

  // The next wave finds the exit in place of tracing the path's ray, which is empty.
  KERNEL_FN void go_below(const Lobe& lobe, const Bsdf& bsdf, float4 random) {
    const ShadingPoint& point = hit_.point;
    const float3 direction = entry_direction(lobe, point, {random.x, random.y, random.z});
    if (is_zero(direction) || is_before_catcher(path_.flags)) return;
    path_.throughput *= lobe.share.weight * (bsdf.total_weight / lobe.share.sample_weight);
    path_.flags = (path_.flags & ~kCameraRay) | kFromBelow;
    const PathFootprint footprint = load(path_.paths().footprint + path_.item);
    const uint32_t place = path_.go_on({point.position, 0}, {direction, 0}, point.primitive,
                                       point.instance, 0, load(path_.paths().history + path_.item),
                                       {packed_normal_, point.footprint, 0, footprint.time});
    if (place == kNone) return;
    const Queues& queues = launch_.queues;
    queues.subsurface_events[append(&queues.counters->next_subsurface_events)] =
        subsurface_event_of(lobe, point, place);
  }

  const Launch& launch_;
  const SceneView& scene_;
  const SurfaceHit& hit_;
  Closures& closures_;
  PathState<kFull> path_;
  Sampler sampler_;
  uint32_t packed_normal_ = 0;
};

}  // namespace kiln::kernel
