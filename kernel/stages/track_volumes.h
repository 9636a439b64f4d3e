#pragma once

// Takes rays through the media that need programs. Rays differ widely in how often they run them,
// so a lane whose ray is done takes another, and all lanes run their programs together.

#include "kernel/shading/side_program.h"
#include "kernel/stages/media.h"
#include "kernel/stages/shadow_boundaries.h"
#include "kernel/volume/advection.h"
#include "kernel/volume/tally.h"

namespace kiln::kernel {

// One path or shadow ray at a time.
class VolumeTracker {
 public:
  // `boundaries` is apart, since its array would keep all the rest out of the registers.
  KERNEL_FN VolumeTracker(const Launch& launch, ShadowBoundaries& boundaries)
      : launch_(launch), scene_(launch.scene), boundaries_(boundaries) {}

  KERNEL_FN void open(uint32_t rank) {
    const uint32_t entry = load(launch_.queues.in_programs + rank);
    rank_ = rank;
    item_ = entry & kArrivalPlace;
    is_shadow() ? open_shadow(entry) : open_path();
  }

  // Returns whether the ray needs a look at its media.
  KERNEL_FN bool advance() {
    KERNEL_NO_UNROLL
    while (!is_zero(tally_.throughput)) {
      if (marches_ ? step_ < steps_.count : find_collision()) return true;
      if (!is_shadow() || reached_.volume == kNone) break;
      stack().cross(reached_.volume, reached_.leaves);
      next_shadow_segment();
    }
    return false;
  }

  KERNEL_FN void look() {
    const float t = marches_ ? steps_.probe(step_) : from_ + collisions_.distance();
    const Medium medium = medium_at(t);
    if (!marches_ && is_shadow()) {
      tally_.throughput *= null_share(medium.extinction, look_);
    } else if (!marches_) {
      tally_.add_look(medium, t, look_, walk());
    } else if (is_shadow()) {
      tally_.throughput *= exp(medium.extinction * -steps_.length(step_));
    } else {
      tally_.add_step(medium, steps_.from(step_), steps_.length(step_), walk());
    }
    if (marches_ && ++step_ == steps_.count) return;
    const float faint = marches_ ? kFaint : bounces_.total() == 0 ? kFaintAtFirst : kFaintLater;
    tally_.thin(faint, Collisions::next_random(noise_));
  }

  KERNEL_FN void close() {
    if (is_shadow()) {
      launch_.queues.shadows.light[item_].radiance *= tally_.throughput;
    } else if (marches_) {
      tally_.finish_steps(walk());
    } else {
      tally_.finish_looks(walk());
    }
  }

 private:
  // Noise shows most where a path has not bounced yet, so that is where looks are spent.
  static constexpr float kFaintAtFirst = 0.1f, kFaintLater = 0.4f;
  static constexpr float kSmoothAtFirst = 0.5f, kSmoothLater = 1;
  static constexpr float kEvenLooksAtFirst = 4, kEvenLooksLater = 1;

  KERNEL_FN bool is_shadow() const { return launch_.task == Task::VolumeShadows; }
  KERNEL_FN VolumeWalk& walk() const { return launch_.queues.volume_walks[rank_]; }
  KERNEL_FN VolumeStack stack() const {
    return is_shadow() ? shadow_volumes(launch_, item_) : path_volumes(launch_, item_);
  }

  KERNEL_FN float time() const {
    const Queues& queues = launch_.queues;
    return load(is_shadow() ? &queues.shadows.target[item_].time
                            : &queues.paths.footprint[item_].time);
  }

  KERNEL_FN VolumeSource source_of(uint32_t bits) const {
    return VolumeSource::of(scene_, stack()[lowest_bit(bits)]);
  }

  KERNEL_FN void open_path() {
    const PathQueue& paths = launch_.queues.paths;
    const RayStart start = load(paths.start + item_);
    const VolumeWalk::Plan plan = walk().plan;
    origin_ = start.origin;
    direction_ = load(paths.end + item_).direction;
    flags_ = load(&paths.source[item_].flags);
    bounces_ = load(paths.history + item_).bounces;
    noise_ = plan.noise;
    tally_.begin(load(paths.weight + item_).throughput,
                 (flags_ & (kLastBounce | kLastSurface)) == 0,
                 bounces_.total() == 0 ? kSmoothAtFirst : kSmoothLater, walk());
    begin_segment(start.t_min, plan.reach, plan.mark, {plan.random.y, plan.random.z},
                  plan.step_phase);
  }

  KERNEL_FN void open_shadow(uint32_t arrival) {
    boundaries_.open(arrival);
    const RayStart start = boundaries_.start();
    origin_ = start.origin;
    direction_ = boundaries_.end().direction;
    flags_ = kShadowRay;
    bounces_ = boundaries_.target().bounces;
    noise_ = mix_bits(as_uint(origin_.x) ^ mix_bits(as_uint(origin_.y) + as_uint(direction_.x))) +
             as_uint(origin_.z);
    tally_.begin_shadow();
    reached_.distance = start.t_min;
    next_shadow_segment();
  }

  KERNEL_FN void next_shadow_segment() {
    const float from = reached_.distance;
    reached_ = boundaries_.next();
    begin_segment(from, reached_.distance, -1, {Collisions::next_random(noise_), 0}, 1);
  }

  // Along a segment, the stack stays as it is.
  KERNEL_FN void begin_segment(float from, float to, float mark, float2 random, float step_phase) {
    media_ = Media::in(scene_, stack(), is_shadow());
    float3 steady = non_negative(media_.steady(scene_, stack(), 0).extinction);
    if (is_shadow()) {
      tally_.throughput *= exp(steady * (from - to));
      steady = {};
      media_.constants = 0;
    }
    if (media_.programs != 0) first_ = source_of(media_.programs);
    marches_ = !media_.vary || scene_.integrator.volume_steps != 0;
    if (!marches_) {
      from_ = from;
      collisions_.begin({.length = to < kLargest ? to - from : kLargest,
                         .only_dims = is_shadow(),
                         .steady = largest(steady),
                         .even_looks = bounces_.total() == 0 ? kEvenLooksAtFirst : kEvenLooksLater,
                         .mark = mark < 0 ? mark : max(mark - from, 0.0f)},
                        random.x, random.y);
      return;
    }
    float longest = kLargest;
    KERNEL_NO_UNROLL
    for (uint32_t left = media_.programs; left != 0; left &= left - 1) {
      const uint32_t volume = stack()[lowest_bit(left)];
      if (varies(scene_, volume)) longest = min(longest, step_in(scene_, volume));
    }
    steps_ = {from, to, longest, scene_.integrator.volume_max_steps, random.x, step_phase};
    step_ = is_shadow() && media_.programs == 0 ? steps_.count : 0;
  }

  KERNEL_FN bool find_collision() {
    // Distances count from the segment's start, so that a far camera costs them no precision.
    const float3 origin = origin_ + direction_ * from_;
    const GridRay first = first_.ray(scene_, origin, direction_);
    const auto majorant_at = [&](float distance) {
      Majorant all = first.at(distance);
      KERNEL_NO_UNROLL
      for (uint32_t left = media_.programs; (left &= left - 1) != 0;)
        all.add(source_of(left).ray(scene_, origin, direction_).at(distance));
      return all;
    };
    float control_depth = 0;
    const bool found = collisions_.advance(majorant_at, noise_, look_, control_depth);
    tally_.throughput *= expf(-control_depth);
    if (collisions_.gave_up()) atomic_or(&launch_.queues.counters->faults, kDensityLimit);
    return found;
  }

  KERNEL_FN Medium medium_at(float t) const {
    Medium medium = media_.steady(scene_, stack(), noise_ + as_uint(t));
    KERNEL_NO_UNROLL
    for (uint32_t left = media_.programs; left != 0; left &= left - 1) {
      const VolumeSource source = left == media_.programs ? first_ : source_of(left);
      medium.scale = source.density_scale;
      float3 position = origin_ + direction_ * t;
      if (scene_.object_options.blurs_voxels != 0 && source.instance != kNone)
        position = advected(&scene_, source.instance, position, time());
      const SideResult result =
          interpret<ShadingVariant::Usual>({source.program, launch_.queues.counters, &medium},
                                           volume_point(scene_, source.instance, source.material,
                                                        position, direction_, flags_, bounces_));
      medium.emission += result.emission * medium.scale;
    }
    medium.extinction = min(non_negative(medium.extinction), splat(kDensest));
    if (const float density = largest(medium.extinction); !marches_ && density > look_.densest) {
      atomic_or(&launch_.queues.counters->faults, kDensityLimit);
      medium.extinction *= look_.densest / density;
      medium.scattering *= look_.densest / density;
      medium.emission *= look_.densest / density;
    }
    return medium;
  }

  const Launch& launch_;
  const SceneView& scene_;
  uint32_t rank_ = 0, item_ = 0;
  float3 origin_ = {}, direction_ = {};
  uint32_t flags_ = 0, noise_ = 0;
  Bounces bounces_ = {};
  Tally tally_ = {};

  Media media_;
  VolumeSource first_ = {};  // Of its programs; most rays have no other.
  bool marches_ = false;
  Steps steps_;
  uint32_t step_ = 0;
  Collisions collisions_;
  Look look_ = {};
  float from_ = 0;

  ShadowBoundaries& boundaries_;
  ShadowBoundaries::Boundary reached_ = {};
};

namespace stages {

struct track_volumes {
  static KERNEL_FLAT void run(const Launch& launch) {
    constexpr uint32_t kIdleLanesToRefill = kWarpSize > 1 ? 8 : 1;
    Counters& counters = *launch.queues.counters;
    Counters::InVolumes& sizes =
        launch.task == Task::VolumeShadows ? counters.volume_shadows : counters.volume_paths;
    const uint32_t count = sizes.programs;

    ShadowBoundaries boundaries(launch);
    VolumeTracker tracker(launch, boundaries);
    bool has_ray = false, is_ready = false, rays_left = true;
    while (true) {
      const uint32_t idle_lanes = warp_count(!has_ray);
      if (!rays_left && idle_lanes == kWarpSize) return;
      if (rays_left && idle_lanes >= kIdleLanesToRefill) {
        if (!has_ray) {
          const uint32_t rank = append(&sizes.programs_taken);
          has_ray = rank < count;
          if (has_ray) tracker.open(rank);
        }
        rays_left = warp_count(!has_ray) == 0;
      } else if (is_ready) {
        tracker.look();
        is_ready = false;
      }
      if (!has_ray || is_ready) continue;
      has_ray = is_ready = tracker.advance();
      if (!has_ray) tracker.close();
    }
  }
};

}  // namespace stages
}  // namespace kiln::kernel
