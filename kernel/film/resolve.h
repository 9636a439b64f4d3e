#pragma once

// Turns a pixel's sums into the value of a pass.

#include "kernel/film/planes.h"

namespace kiln::kernel {

class PixelSums {
 public:
  KERNEL_FN PixelSums(const FilmView& film, const Resolve& pass, uint32_t place)
      : film_(film),
        pass_(pass),
        place_(place),
        samples_(float(samples_taken(film, place, pass.samples))) {}

  KERNEL_FN float4 value() const {
    const float4 own = sums(pass_.plane, pass_.layer);
    switch (pass_.formula) {
      case Formula::Picture: return picture();
      case Formula::InCamera:
      case Formula::Mean: return with_w(xyz(own) * (pass_.scale / samples_), own.w / samples_);
      case Formula::Depth: return {0, 0, 0, own.w == 0 ? 1e10f : own.w};
      case Formula::Mist: return {saturate(1 - own.x / samples_), 0, 0, 0};
      case Formula::OverColor: return with_w(over_color(xyz(own)) * pass_.scale, 0);
      case Formula::OverWeight: return own * safe_divide(1, sums(kClearness).y);
      case Formula::Matte: return mattes();
      case Formula::Samples: return {samples_ / float(pass_.samples), 0, 0, 0};
      case Formula::Shadows: return with_w(shadows(), 1);
      case Formula::Baked: return with_w(baked(xyz(own)) * pass_.scale, alpha_of(combined()));
      case Formula::BakedValue: return with_w(xyz(own) * (pass_.scale / samples_), 1);
      default: return own;
    }
  }

 private:
  KERNEL_FN float4 sums(uint32_t plane, uint32_t layer = 0) const {
    return film_.planes[plane] != nullptr ? *sums_of(film_, plane, place_, layer) : float4{};
  }

  KERNEL_FN float4 combined() const { return sums(kCombined) + sums(kOtherHalf); }
  KERNEL_FN float alpha_of(float4 sums) const { return saturate(1 - sums.w / samples_); }

  KERNEL_FN float4 picture() const {
    const float scale = pass_.scale / samples_;
    const float4 light = film_.planes[kUncaught] != nullptr ? sums(kUncaught) : combined();
    if (pass_.other == 0) return with_w(xyz(light) * scale, alpha_of(light));
    const float clear = (1 - alpha_of(light)) * saturate(average(shadows()));
    if (pass_.other != kEnvironment) return with_w(xyz(light) * scale, 1 - clear);
    return with_w((xyz(light) + xyz(sums(kEnvironment)) * clear) * scale, 1);
  }

  KERNEL_FN float3 shadows() const {
    const float4 alone = sums(kUnshadowed);
    if (alone.w == 0) return splat(1);
    const float3 caught = xyz(combined() - sums(kUncaught));
    const auto ratio = [](float part, float whole) { return whole != 0 ? part / whole : 1.0f; };
    return mix(splat(1),
               {ratio(caught.x, alone.x), ratio(caught.y, alone.y), ratio(caught.z, alone.z)},
               alpha_of(combined()));
  }

  // A channel without colour takes the mean of the others, so that the pass stays neutral.
  KERNEL_FN float3 over_color(float3 light) const {
    const float3 color = xyz(sums(pass_.other));
    const float3 ratio = safe_divide(light, color);
    const float3 lacking = {float(color.x == 0), float(color.y == 0), float(color.z == 0)};
    return ratio + lacking * safe_divide(sum(ratio), 3 - sum(lacking));
  }

  KERNEL_FN float3 baked(float3 total) const {
    if (pass_.addend != kCombined) total += xyz(sums(pass_.addend));
    return pass_.other != kCombined ? over_color(total) : total / samples_;
  }

  KERNEL_FN float2 slot(uint32_t index) const {
    const float4 pairs = sums(pass_.plane, index / 2);
    return index % 2 == 0 ? float2{pairs.x, pairs.y} : float2{pairs.z, pairs.w};
  }

  // Ties go by id, since the slots' order differs from run to run.
  KERNEL_FN float4 mattes() const {
    float4 ranked = {};
    KERNEL_NO_UNROLL
    for (uint32_t index = 0; index < film_.matte_slots; ++index) {
      const float2 own = slot(index);
      uint32_t rank = 0;
      KERNEL_NO_UNROLL
      for (uint32_t rival = 0; rival < film_.matte_slots; ++rival) {
        const float2 other = slot(rival);
        rank += other.y > own.y || (other.y == own.y && other.x > own.x) ? 1 : 0;
      }
      if (rank == 2 * pass_.other) ranked = {own.x, own.y / samples_, ranked.z, ranked.w};
      if (rank == 2 * pass_.other + 1) ranked = {ranked.x, ranked.y, own.x, own.y / samples_};
    }
    return ranked;
  }

  const FilmView& film_;
  const Resolve& pass_;
  uint32_t place_;
  float samples_;
};

}  // namespace kiln::kernel
