#pragma once

// The Sky texture. engine/shader/sky bakes the physical models; the two older ones are formulas.

#include "kernel/nodes/spectrum.h"

namespace kiln::kernel {

// A square table of XYZ. Columns run from opposite the sun to the sun, and rows from the nadir to
// the zenith, by the square root of the elevation.
constexpr int32_t kSkyTableSize = 256;

struct SunDisc {
  float3 direction;
  float azimuth;
  float radius;       // An angle; 0 for no disc.
  float horizon;      // The elevation below which the Earth hides it.
  float bottom, top;  // The elevations of the two colours.
  float3 bottom_xyz, top_xyz;
  float sky_behind;  // 1 where the disc adds to the sky, and 0 where it hides it.
};

struct BakedSky {
  Table table;
  SunDisc sun;
};

struct SkyIn {
  float3 vector;
  BakedSky sky;
  RgbSpace space;
};

KERNEL_FN float3 read_sky_table(const float4* table, float column, float row) {
  constexpr float kLast = kSkyTableSize - 1;
  column = clamp(column, 0.0f, kLast);
  row = clamp(row, 0.0f, kLast);
  const float left = min(floorf(column), kLast - 1), bottom = min(floorf(row), kLast - 1);
  const float4* below = table + int32_t(bottom * kSkyTableSize + left);
  const float4* above = below + kSkyTableSize;
  return xyz(mix(mix(load(below), load(below + 1), column - left),
                 mix(load(above), load(above + 1), column - left), row - bottom));
}

KERNEL_FN ColorOut sky_texture(const SkyIn& in, const ShadingPoint& point) {
  const SunDisc& sun = in.sky.sun;
  const float elevation = asinf(clamp(in.vector.z, -1.0f, 1.0f));
  const float turn = fract((atan2f(in.vector.y, in.vector.x) - sun.azimuth) * (1 / kTwoPi));
  const float height = copysignf(sqrtf(fabsf(elevation) * (2 / kPi)), elevation);
  float3 radiance = read_sky_table(point.scene.node_tables + in.sky.table.first,
                                   fabsf(2 * turn - 1) * kSkyTableSize - 0.5f,
                                   (height + 1) * (kSkyTableSize / 2.0f) - 0.5f);

  // Unlike a cosine, the chord keeps its precision across a disc of half a degree.
  const float chord = length(in.vector - sun.direction);
  if (chord < 2 * sun.radius && elevation >= sun.horizon) {
    const float from_center = 2 * atan2f(chord, length(in.vector + sun.direction)) / sun.radius;
    if (from_center < 1) {
      const float limb_darkening = 0.4f + 0.6f * sine_from_cosine(from_center);
      const float up = safe_divide(elevation - sun.bottom, sun.top - sun.bottom);
      radiance = radiance * sun.sky_behind + mix(sun.bottom_xyz, sun.top_xyz, up) * limb_darkening;
    }
  }
  return {xyz_to_rgb(radiance, in.space)};
}

KERNEL_FN float3 exp_of_each(float3 a) { return {expf(a.x), expf(a.y), expf(a.z)}; }

// Cycles takes the height from Z as it is, and only the bearing from X and Y.
KERNEL_FN float3 on_sky_dome(float3 a) {
  const float z = clamp(a.z, -1.0f, 1.0f);
  return normalize_or({a.x, a.y, 0}, {1, 0, 0}) * sine_from_cosine(z) + float3{0, 0, z};
}

struct PreethamIn {
  float3 vector, sun;
  float turbidity;
  RgbSpace space;
};

// Preetham, Shirley and Smits, "A Practical Analytic Model for Daylight", 1999, appendix A.2.
// Triples are luminance and the chromaticities x and y.
KERNEL_FN ColorOut preetham_sky(const PreethamIn& in) {
  const float t = in.turbidity;
  const auto perez = [&](float cos_zenith, float sun_angle) {
    const float3 a = float3{0.1787f, -0.0193f, -0.0167f} * t + float3{-1.4630f, -0.2592f, -0.2608f};
    const float3 b = float3{-0.3554f, -0.0665f, -0.0950f} * t + float3{0.4275f, 0.0008f, 0.0092f};
    const float3 c = float3{-0.0227f, -0.0004f, -0.0079f} * t + float3{5.3251f, 0.2125f, 0.2102f};
    const float3 d = float3{0.1206f, -0.0641f, -0.0441f} * t + float3{-2.5771f, -0.8989f, -1.6537f};
    const float3 e = float3{-0.0670f, -0.0033f, -0.0109f} * t + float3{0.3703f, 0.0452f, 0.0529f};
    return (splat(1) + a * exp_of_each(b / cos_zenith)) *
           (splat(1) + c * exp_of_each(d * sun_angle) + e * square(cosf(sun_angle)));
  };

  const float theta = safe_acos(in.sun.z);
  const auto cubic = [&](float3 high, float low) {
    return ((high.x * theta + high.y) * theta + high.z) * theta + low;
  };
  const float chi = (4 / 9.0f - t / 120) * (kPi - 2 * theta);
  const float3 zenith = {0.06f * ((4.0453f * t - 4.9710f) * tanf(chi) - 0.2155f * t + 2.4192f),
                         cubic({0.00166f, -0.00375f, 0.00209f}, 0) * t * t +
                             cubic({-0.02903f, 0.06377f, -0.03202f}, 0.00394f) * t +
                             cubic({0.11693f, -0.21196f, 0.06052f}, 0.25886f),
                         cubic({0.00275f, -0.00610f, 0.00317f}, 0) * t * t +
                             cubic({-0.04214f, 0.08970f, -0.04153f}, 0.00516f) * t +
                             cubic({0.15346f, -0.26756f, 0.06670f}, 0.26688f)};

  const float3 view = on_sky_dome(in.vector);
  const float3 sky = zenith *
                     perez(max(view.z, 0.001f), safe_acos(dot(view, on_sky_dome(in.sun)))) /
                     perez(1, theta);
  return {
      xyz_to_rgb(float3{sky.y, sky.z, 1 - sky.y - sky.z} * safe_divide(sky.x, sky.z), in.space)};
}

struct HosekWilkieIn {
  float3 vector, sun;
  Table coefficients;
  RgbSpace space;
};

// Hosek and Wilkie, "An Analytic Model for Full Spectral Sky-Dome Radiance", 2012.
KERNEL_FN ColorOut hosek_wilkie_sky(const HosekWilkieIn& in, const ShadingPoint& point) {
  enum { kA, kB, kC, kD, kE, kF, kG, kI, kH, kMean };  // In the order of their data.
  const auto fit = [&](int which) {
    return xyz(load(point.scene.node_tables + in.coefficients.first + which));
  };
  const float3 view = on_sky_dome(in.vector);
  const float height = max(view.z, 0.001f);
  const float cosine = dot(view, on_sky_dome({in.sun.x, in.sun.y, max(in.sun.z, 0.0f)}));
  const float3 spread = splat(1) + fit(kH) * (fit(kH) - splat(2 * cosine));
  const float3 aureole = splat(1 + square(cosine)) /
                         (spread * float3{sqrtf(spread.x), sqrtf(spread.y), sqrtf(spread.z)});
  const float3 gradation = splat(1) + fit(kA) * exp_of_each(fit(kB) / (height + 0.01f));
  const float3 scattering = fit(kC) + fit(kD) * exp_of_each(fit(kE) * safe_acos(cosine)) +
                            fit(kF) * square(cosine) + fit(kG) * aureole + fit(kI) * sqrtf(height);
  constexpr float kCyclesScale = kTwoPi / 683;
  return {xyz_to_rgb(gradation * scattering * fit(kMean), in.space) * kCyclesScale};
}

}  // namespace kiln::kernel
