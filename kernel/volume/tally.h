#pragma once

// Adds up what a path meets in its media, from steps or from null collisions: emission, places for
// a light sample, and whether it bounces or gets through.

#include "kernel/volume/collisions.h"
#include "kernel/volume/march.h"

namespace kiln::kernel {

KERNEL_FN Phase phase_of(const Scatterer& place) {
  return {place.phase[0], place.phase[1], place.is_fournier_forand};
}

// The places go straight to the VolumeWalk, since they change seldom and would take many registers.
struct Tally {
  float3 throughput;
  float3 emitted;
  float scattered;
  float pick;  // Random numbers.
  float fate;
  float start;      // The sum of the throughput at first.
  float unbounced;  // The probability that no collision so far was the bounce.
  float smooth;     // Down to this much of that, all looks count for the light sample.
  float bounce_scale;
  bool scatters;

  KERNEL_FN void begin(float3 path_throughput, bool can_scatter, float smooth_until,
                       VolumeWalk& walk) {
    *this = {.throughput = path_throughput,
             .emitted = {},
             .scattered = 0,
             .pick = walk.plan.random.x,
             .fate = 1 - walk.plan.random.w,
             .start = sum(abs(path_throughput)),
             .unbounced = 1,
             .smooth = smooth_until,
             .bounce_scale = 0,
             .scatters = can_scatter};
    walk.marked.density = 0;
  }

  // A shadow ray is only dimmed and thinned.
  KERNEL_FN void begin_shadow() {
    throughput = splat(1);
    start = sum(throughput);
    unbounced = 1;
  }

  KERNEL_FN void add_step(const Medium& medium, float from, float length, VolumeWalk& walk) {
    const MarchStep step = {from, length, throughput, medium.extinction, medium.scattering};
    emitted += throughput * medium.emission * mean_reach(medium.extinction, length);
    if (const float mass = sum(step.masses()); scatters && mass > 0) {
      if (picks(mass)) {
        const float t = step.sample(walk.plan.within_step);
        walk.picked = normalized(place_at(t, step.throughput_at(t), medium));
        walk.totals.bounce_albedo = safe_divide(medium.scattering, medium.extinction);
      }
      if (const float mark = walk.plan.mark; mark >= from && mark - from < length)
        walk.marked = place_at(mark, step.throughput_at(mark), medium);
    }
    throughput *= exp(medium.extinction * -length);
    if (largest(abs(throughput)) < 1e-6f) throughput = {};
  }

  // The path bounces where its light sample may be taken.
  KERNEL_FN void finish_steps(VolumeWalk& walk) {
    const float left = sum(abs(throughput));
    if (scattered > 0) unbounced = left / (scattered + left);
    if (unbounced < fate) {
      walk.bounce = walk.picked;
      bounce_scale = scattered + left;
    }
    finish(scattered, walk);
  }

  // Ratio tracking, which goes on past the bounce to give the light sample more places to pick
  // from. It ends where `unbounced` falls below `fate * smooth`, and that collision stands for all
  // beyond `smooth`. So a grey medium scatters exactly what it takes from the path.
  KERNEL_FN void add_look(const Medium& medium, float t, const Look& look, VolumeWalk& walk) {
    const float3 arriving = throughput / min(unbounced / smooth, 1.0f);
    Scatterer place = place_at(t, throughput, medium);
    if (!scatters) place.density = 0;
    if (look.kind == Look::Kind::Mark) {
      place.weight = arriving * medium.phase_scattering();
      walk.marked = place;
      return;
    }
    emitted += arriving * medium.emission / look.rate;
    float share = 1 / min(unbounced / smooth, 1.0f);
    if (look.kind == Look::Kind::Collision) {
      throughput *= null_share(medium.extinction, look);
      if (!(place.density > 0)) return;
      const float mass = place.density / look.collision_rate;
      const float whole = mass + sum(abs(throughput));
      const float before = unbounced, here = before * (mass / whole);
      unbounced = max(before - here, 0.0f);
      if (before >= fate && unbounced < fate) {
        walk.bounce = normalized(place);
        walk.totals.bounce_albedo = safe_divide(medium.scattering, medium.extinction);
        bounce_scale = whole / before;
      }
      const bool ends = unbounced < fate * smooth;
      if (unbounced < smooth) share = (max(before - smooth, 0.0f) + (ends ? smooth : 0)) / here;
      if (ends) throughput = {};
    }
    const float mass = place.density * share / look.rate;
    if (mass > 0 && picks(mass)) walk.picked = normalized(place);
  }

  KERNEL_FN void finish_looks(VolumeWalk& walk) const { finish(start, walk); }

  // Russian roulette, once little is left of what would get through.
  KERNEL_FN void thin(float share, float random) {
    throughput = thinned(throughput, share * start / 3 * unbounced, random);
  }

 private:
  static KERNEL_FN Scatterer place_at(float t, float3 arriving, const Medium& medium) {
    return {arriving * medium.phase_scattering(),
            t,
            {medium.phase.g, medium.phase.alpha},
            medium.phase.is_fournier_forand,
            dot(abs(arriving), medium.scattering)};
  }

  static KERNEL_FN Scatterer normalized(Scatterer place) {
    place.weight = place.density > 0 ? place.weight / place.density : float3{};
    return place;
  }

  KERNEL_FN bool picks(float mass) {
    scattered += mass;
    return choose(mass / scattered, pick);
  }

  // The places' densities over `whole` are about those of picking them.
  KERNEL_FN void finish(float whole, VolumeWalk& walk) const {
    walk.totals.throughput = unbounced < fate ? float3{} : throughput / unbounced;
    walk.totals.scattered = scattered;
    walk.totals.emitted = emitted;
    walk.totals.density_scale = safe_divide(1, whole);
    walk.totals.bounce_scale = bounce_scale;
  }
};

}  // namespace kiln::kernel
