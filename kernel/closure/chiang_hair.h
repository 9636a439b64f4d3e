#pragma once

// Chiang, Bitterli, Tappan and Burley, "A Practical and Controllable Hair and Fur Model for
// Production Path Tracing", 2016.

#include "kernel/closure/fiber.h"
#include "kernel/closure/fresnel.h"

namespace kiln::kernel {

// The lobe holds the variance along the fibre and the logistic's scale around it in its shape, the
// absorption and the offset from the axis in its colour, and in its tint the first reflection's
// variance and the scales' tilt. Orders count the crossings of the fibre; the last is all the rest.
class ChiangHair {
 public:
  static constexpr int kOrders = 4;

  KERNEL_FN ChiangHair(const Lobe& lobe, float3 incoming)
      : frame_(fiber_frame(lobe, incoming)),
        variance_(lobe.shape.x),
        first_variance_(lobe.tint.x),
        scale_(lobe.shape.y),
        tilt_(lobe.tint.y),
        tail_(1 / (1 + expf(min(kPi / scale_, 80.0f)))) {
    const float sine = clamp(dot(frame_.z, incoming), -1.0f, 1.0f);
    const float cosine = sine_from_cosine(sine);
    const float offset = lobe.color.w;
    const float ior = lobe.shape.ior;
    const float inner_offset =
        clamp(offset * cosine * inverse_sqrt(max(ior * ior - sine * sine, 1e-8f)), -1.0f, 1.0f);
    inclination_ = asinf(sine);
    first_turn_ = -2 * asinf(offset);
    crossing_turn_ = 2 * asinf(inner_offset) + kPi;
    fresnel_ = dielectric_fresnel(cosine * sine_from_cosine(offset), ior);
    crossing_ = transmittance(xyz(lobe.color), 2 * sine_from_cosine(inner_offset) /
                                                   max(sine_from_cosine(sine / ior), 1e-4f));
  }

  KERNEL_FN LobeValue evaluate(float3 outgoing) const {
    const float3 out = frame_.to_local(outgoing);
    const float azimuth = atan2f(out.y, out.x);
    LobeValue total = {};
    float shares = 0;
    KERNEL_NO_UNROLL
    for (int order = 0; order < kOrders; ++order) {
      const float3 light = leaving(order);
      const float density = spread(order, first_variance_).density(out.z) * around(order, azimuth);
      total = {total.value + light * density, total.pdf + share(light) * density};
      shares += share(light);
    }
    return {total.value, safe_divide(total.pdf, shares)};
  }

  // Like Cycles', it draws the first reflection as if there were no coat.
  KERNEL_FN LobeSample sample(float3 random) const {
    float shares = 0;
    KERNEL_NO_UNROLL
    for (int order = 0; order < kOrders; ++order) shares += share(leaving(order));
    int order = 0;
    KERNEL_NO_UNROLL
    for (; order < kOrders - 1; ++order) {
      const float own = share(leaving(order));
      if (choose(min(safe_divide(own, shares), 1.0f), random.z)) break;
      shares -= own;
    }
    float azimuth = kTwoPi * random.x;
    if (order < kOrders - 1) {
      const float level = clamp(mix(tail_, 1 - tail_, random.x), 1e-7f, kBelowOne);
      azimuth = turn(order) + scale_ * logf(level / (1 - level));
    }
    const float sine = spread(order, variance_).sample({random.z, random.y});
    return {frame_.to_world(around_fiber(sine, azimuth)),
            kGlossyRay | (order == 0 ? kReflected : kTransmissionRay),
            {}};
  }

  // Cycles' estimate for the passes, which takes the variance for a roughness.
  KERNEL_FN float3 albedo(float3 absorption) const {
    return transmittance(safe_sqrt(absorption), color_depth(variance_)) + splat(fresnel_);
  }

 private:
  // Cycles weighs the orders by luminance. Noise aside, that decides which bounces count as glossy.
  static KERNEL_FN float share(float3 light) { return dot(light, {0.2126f, 0.7152f, 0.0722f}); }

  KERNEL_FN float3 leaving(int order) const {
    if (order == 0) return splat(fresnel_);
    const float3 echo = crossing_ * fresnel_;
    float3 light = crossing_ * square(1 - fresnel_);
    if (order > 1) light *= echo;
    return order > 2 ? light * safe_divide(echo, splat(1) - echo) : light;
  }

  KERNEL_FN ConeSpread spread(int order, float first_variance) const {
    if (order == 0) return {sinf(inclination_ + 2 * tilt_), first_variance};
    const float tilts = order == 1 ? 1.0f : order == 2 ? 4.0f : 0.0f;
    return {sinf(inclination_ - tilts * tilt_), variance_ * (order == 1 ? 0.25f : 4.0f)};
  }

  KERNEL_FN float turn(int order) const { return first_turn_ + float(order) * crossing_turn_; }

  KERNEL_FN float around(int order, float azimuth) const {
    if (order == kOrders - 1) return 1 / kTwoPi;
    const float apart = kTwoPi * (fract((azimuth - turn(order)) / kTwoPi + 0.5f) - 0.5f);
    const float falloff = expf(-fabsf(apart) / scale_);
    return falloff / (scale_ * square(1 + falloff) * (1 - 2 * tail_));
  }

  Frame frame_;
  float variance_, first_variance_, scale_, tilt_;
  float tail_;  // The logistic's mass beyond half a turn.
  float inclination_;
  float first_turn_, crossing_turn_;
  float fresnel_;
  float3 crossing_;
};

}  // namespace kiln::kernel
