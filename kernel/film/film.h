#pragma once

// All light reaches the film here: it is clamped, and sent to the planes that it belongs to.

#include "kernel/data/path.h"
#include "kernel/data/settings.h"
#include "kernel/film/planes.h"

namespace kiln::kernel {

// `scatterings` counts the bounces between camera and emitter. See clamp_scale() for `limit_scale`.
KERNEL_FN float3 clamped(const Integrator& integrator, float3 light, uint32_t scatterings,
                         float limit_scale = 1) {
  const float total = sum(abs(light));
  const float limit =
      limit_scale * (scatterings > 1 ? integrator.clamp_indirect : integrator.clamp_direct);
  if (!is_finite(total)) return {};
  return total > limit ? light * (limit / total) : light;
}

KERNEL_FN void add_to_combined(const FilmView& film, uint32_t pixel, uint32_t flags, float3 light) {
  if (is_zero(light)) return;
  add_to_plane(film, (flags & kInOtherHalf) != 0 ? kOtherHalf : kCombined, pixel, with_w(light, 0));
  if ((flags & kOnCatcher) == 0)
    add_to_quarter(film, kQuarterLight, pixel, flags, with_w(light, 0));
}

// In the catcher pass, a path that has yet to meet a shadow catcher adds nothing.
KERNEL_FN bool is_before_catcher(uint32_t flags) {
  return (flags & (kCatcherPass | kOnCatcher)) == kCatcherPass;
}

// Clamped light, and all that says where it goes.
struct Contribution {
  float3 light;
  uint32_t pixel;
  uint32_t flags;                   // The path's.
  const PassWeights* pass_weights;  // Read only where the flags call for it.
  uint32_t scatterings;
  uint32_t light_group = kNone;
  Plane own_plane = kEmission;  // Where it goes if the camera sees its source.
};

KERNEL_FN void add_to_light_passes(const FilmView& film, const Contribution& in) {
  if (in.light_group != kNone)
    add_to_plane(film, kLightGroups, in.pixel, with_w(in.light, 0), in.light_group);
  const uint32_t indirect = in.scatterings > 1 ? 1 : 0;
  if ((in.flags & kViaSurface) == 0) {
    const bool volume = (in.flags & kViaVolume) != 0;
    return add_if_wanted(film, volume ? kVolumeDirect + indirect : in.own_plane, in.pixel,
                         in.light);
  }
  const PassWeights pass_weights = *in.pass_weights;
  float3 before = {};
  KERNEL_NO_UNROLL
  for (uint32_t kind = 0; kind < 3; ++kind) {
    const float3 up_to = pass_weights.share_up_to(kind);
    add_if_wanted(film, kDiffuseDirect + 2 * kind + indirect, in.pixel,
                  in.light * (up_to - before));
    before = up_to;
  }
}

template <bool kFull>
KERNEL_FN void add_light(const FilmView& film, const Contribution& in) {
  if (is_zero(in.light)) return;
  // As in Cycles, what shows through a clear shadow catcher counts in both passes.
  if (kFull && (in.flags & (kOnCatcher | kBackdrop | kViaSurface | kViaVolume)) == kOnCatcher)
    add_if_wanted(film, in.own_plane, in.pixel, in.light);
  if (kFull && (in.flags & kCatcherPass) != 0) {
    if (is_before_catcher(in.flags)) return;
    return add_if_wanted(film, (in.flags & kBackdrop) != 0 ? kEnvironment : kUnshadowed, in.pixel,
                         in.light);
  }
  if ((in.flags & kNeedsGuides) != 0)
    add_to_guide(film, kGuideAlbedo, in.pixel, in.flags,
                 in.light * in.pass_weights->guide_weight());
  const bool shows = !kFull || (in.flags & kBackdrop) == 0;
  if (shows) add_to_combined(film, in.pixel, in.flags, in.light);
  if (!kFull || (in.flags & kOnCatcher) != 0) return;
  if (shows) add_if_wanted(film, kUncaught, in.pixel, in.light);
  add_to_light_passes(film, in);
}

KERNEL_FN void add_transparency(const FilmView& film, uint32_t pixel, uint32_t flags,
                                float amount) {
  if ((flags & kCatcherPass) != 0) return;
  add_if_wanted(film, kCombined, pixel, {}, amount);
  if ((flags & kOnCatcher) == 0) add_if_wanted(film, kUncaught, pixel, {}, amount);
}

}  // namespace kiln::kernel
