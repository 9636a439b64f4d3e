#pragma once

// The Hair BSDF's two lobes, after Ou et al., "ISHair: Importance Sampling for Hair Scattering",
// 2012. Each is its own density.

#include "kernel/closure/fiber.h"

namespace kiln::kernel {

// A Cauchy distribution between two bounds.
class Cauchy {
 public:
  KERNEL_FN Cauchy(float width, float low, float high)
      : width_(width), first_(atanf(low / width)), span_(atanf(high / width) - first_) {}

  KERNEL_FN float density(float x) const { return width_ / (span_ * (x * x + width_ * width_)); }
  KERNEL_FN float sample(float random) const { return width_ * tanf(first_ + random * span_); }

 private:
  float width_, first_, span_;
};

class SimpleHair {
 public:
  KERNEL_FN SimpleHair(const Lobe& lobe, float3 incoming)
      : frame_(fiber_frame(lobe, incoming)),
        normal_(lobe.orientation.normal),
        transmits_(lobe.has(kRefracts)),
        width_(lobe.shape.y),
        peak_(2 * lobe.color.x - asinf(clamp(dot(frame_.z, incoming), -1.0f, 1.0f))),
        along_(2 * lobe.shape.x, -kPi / 2 - peak_, kPi / 2 - peak_),
        through_(width_, -kPi / 2, kPi / 2) {}

  // As in Cycles, lights count only on the lobe's side of the surface, though samples go anywhere.
  KERNEL_FN LobeValue evaluate(float3 outgoing) const {
    const float3 out = frame_.to_local(outgoing);
    if ((dot(normal_, outgoing) < 0) != transmits_ || (!transmits_ && out.x < 0)) return {};
    return value(asinf(clamp(out.z, -1.0f, 1.0f)), atan2f(out.y, transmits_ ? -out.x : out.x));
  }

  KERNEL_FN LobeSample sample(float2 random) const {
    const float inclination = peak_ + along_.sample(random.x);
    const float turn =
        transmits_ ? through_.sample(random.y) : 2 * width_ * asinf(2 * random.y - 1);
    const LobeValue found = value(inclination, turn);
    if (found.pdf == 0) return {};
    return {frame_.to_world(around_fiber(sinf(inclination), transmits_ ? kPi - turn : turn)),
            kGlossyRay | (transmits_ ? kTransmissionRay : kReflected), found};
  }

 private:
  KERNEL_FN LobeValue value(float inclination, float turn) const {
    if (fabsf(inclination) > kPi / 2 - 0.001f) return {};
    if (!transmits_ && fabsf(turn) >= kPi * width_) return {};
    const float across =
        transmits_ ? through_.density(turn) : cosf(turn / (2 * width_)) / (4 * width_);
    const float density = across * along_.density(inclination - peak_) / cosf(inclination);
    return {splat(density), density};
  }

  Frame frame_;
  float3 normal_;
  bool transmits_;
  float width_;
  float peak_;
  Cauchy along_, through_;
};

}  // namespace kiln::kernel
