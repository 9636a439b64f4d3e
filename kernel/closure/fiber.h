#pragma once

// What the hair models share. Inclinations are measured from the plane across the fibre.

#include "kernel/closure/lobe.h"
#include "kernel/data/path.h"
#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

// Z runs along the fibre, and X points to the viewer.
KERNEL_FN Frame fiber_frame(const Lobe& lobe, float3 incoming) {
  return frame_along(unpack_direction(lobe.shape.tangent), incoming);
}

KERNEL_FN float3 around_fiber(float sine, float azimuth) {
  const float cosine = sine_from_cosine(sine);
  return {cosine * cosf(azimuth), cosine * sinf(azimuth), sine};
}

KERNEL_FN float3 transmittance(float3 absorption, float distance) {
  return {expf(-absorption.x * distance), expf(-absorption.y * distance),
          expf(-absorption.z * distance)};
}

// The fit of Chiang et al.: a whole head of hair has the colour exp(-sqrt(absorption) * depth).
KERNEL_FN float color_depth(float radial_roughness) {
  const float r = radial_roughness;
  return 5.969f + r * (-0.215f + r * (2.532f + r * (-10.73f + r * (5.574f + r * 0.245f))));
}

// exp(-x) I0(x), by the polynomials 9.8.1 and 9.8.2 of Abramowitz and Stegun.
KERNEL_FN float scaled_bessel(float x) {
  if (x < 3.75f) {
    const float t = square(x / 3.75f);
    const float high = 1.2067492f + t * (0.2659732f + t * (0.0360768f + t * 0.0045813f));
    return expf(-x) * (1 + t * (3.5156229f + t * (3.0899424f + t * high)));
  }
  const float t = 3.75f / x;
  const float high =
      0.00916281f + t * (-0.02057706f + t * (0.02635537f + t * (-0.01647633f + t * 0.00392377f)));
  return inverse_sqrt(x) *
         (0.39894228f + t * (0.01328592f + t * (0.00225319f + t * (-0.00157565f + t * high))));
}

// Light spread around the cone of mirror directions: d'Eon et al., "An Energy-Conserving Hair
// Reflectance Model", 2011. Its density is over the sine of the inclination.
struct ConeSpread {
  float sine;  // Of the view's inclination.
  float variance;

  KERNEL_FN float density(float sine_out) const {
    const float cosine = sine_from_cosine(sine);
    const float cosine_out = sine_from_cosine(sine_out);
    const float apart = (square(cosine - cosine_out) + square(sine + sine_out)) / 2;
    return expf(-apart / variance) * scaled_bessel(cosine * cosine_out / variance) /
           (variance * (1 - expf(-2 / variance)));
  }

  KERNEL_FN float sample(float2 random) const {
    const float drop = -variance * logf(mix(expf(-2 / variance), 1.0f, max(random.x, 1e-5f)));
    return (drop - 1) * sine +
           safe_sqrt(drop * (2 - drop)) * cosf(kTwoPi * random.y) * sine_from_cosine(sine);
  }
};

}  // namespace kiln::kernel
