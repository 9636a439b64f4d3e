#pragma once

// Christensen and Burley's profile, "Approximate Reflectance Profiles for Efficient Subsurface
// Scattering", 2015. The exit is probed for along one of three axes, after King et al., "BSSRDF
// Importance Sampling", 2013, with Cycles' weights.

#include "kernel/base/transform.h"
#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

constexpr float kBurleyReach = 16;         // In radii.
constexpr float kBurleyWithin = 0.99638f;  // The share of the profile within that.

// The density over the distance.
KERNEL_FN float3 burley_profile(float3 radii, float distance) {
  return each(radii, [&](float radius) {
    if (!(distance < kBurleyReach * radius)) return 0.0f;
    const float slow = expf(-distance / (3 * radius));
    return (slow + slow * slow * slow) / (4 * radius);
  });
}

struct BurleyProbe {
  float3 origin;  // From the entry.
  float3 direction;
  float length;  // 0 when the sample is out of reach.

  KERNEL_FN BurleyProbe(float3 radii, float3 normal, float3 random)
      : radii_(radii), frame_(frame_around(normal)) {
    const float3 probabilities = {float(radii.x > 0), float(radii.y > 0), float(radii.z > 0)};
    const float radius =
        component(radii, pick_channel(probabilities / sum(probabilities), random.x));
    const float mean = choose(0.25f, random.x) ? radius : 3 * radius;
    const float distance = -logf(1 - random.x) * mean;
    disc_pdf_ = sum(burley_profile(radii, distance)) / sum(probabilities);

    const float3 axis = random.z < 0.5f ? normal : random.z < 0.75f ? frame_.x : frame_.y;
    axis_probability_ = random.z < 0.5f ? 0.5f : 0.25f;
    const float height = safe_sqrt(square(kBurleyReach * radius) - square(distance));
    origin = around(axis, 0, random.y) * distance + axis * height;
    direction = -axis;
    length = 2 * height;
  }

  KERNEL_FN float3 weight(float t, float3 exit_normal) const {
    const float3 probabilities = abs(frame_.to_local(exit_normal)) * float3{0.25f, 0.25f, 0.5f};
    const float share =
        axis_probability_ * fabsf(dot(direction, exit_normal)) / length_squared(probabilities);
    const float distance = kernel::length(origin + direction * t);
    return burley_profile(radii_, distance) * (share / (disc_pdf_ * kBurleyWithin));
  }

 private:
  float3 radii_;
  Frame frame_;
  float disc_pdf_, axis_probability_;
};

}  // namespace kiln::kernel
