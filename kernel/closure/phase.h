#pragma once

// How volumes scatter. Cosines are between the directions of travel before and after.

#include "kernel/base/packing.h"
#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

KERNEL_FN float henyey_greenstein(float g, float cosine) {
  const float base = 1 + g * (g - 2 * cosine);
  return (1 - g * g) / (4 * kPi * base * safe_sqrt(base));
}

KERNEL_FN float sample_henyey_greenstein(float g, float random) {
  const float even = 2 * random - 1;
  if (fabsf(g) < 1e-3f) return even;
  return clamp((1 + g * g - square((1 - g * g) / (1 + g * even))) / (2 * g), -1.0f, 1.0f);
}

// Fournier and Forand, "Analytic phase function for ocean water", 1994. `s` is the squared sine of
// half the angle.
struct FournierForand {
  float scale;  // The size parameter over `s`.
  float slope;

  static KERNEL_FN FournierForand of(float ior, float backscatter) {
    const float scale = 4 / (3 * square(max(ior - 1, 1e-3f)));
    const float side = off_the_pole(scale / 2);
    return {scale, -logf(2 * min(fabsf(backscatter), 0.5f) * (side - 1) + 1) / logf(side)};
  }

  KERNEL_FN float density(float s) const {
    const float size = off_the_pole(scale * s);
    const float power = powf(size, slope);
    const float common = slope * (1 - size);
    const float main = (common - (1 - power) + (size * (1 - power) - common) * scale / size) /
                       (4 * kPi * square(1 - size) * power);
    return main + backward() * (3 * square(1 - 2 * s) - 1) / (16 * kPi);
  }

  KERNEL_FN float share_within(float s) const {
    const float size = off_the_pole(scale * s);
    const float power = powf(size, slope);
    const float cosine = 1 - 2 * s;
    return (1 - power * size - (1 - power) * size / scale) / ((1 - size) * power) +
           backward() * cosine * (1 - cosine * cosine) / 8;
  }

  // Halves an interval of the logarithm of `s`, since most light barely turns.
  KERNEL_FN float sample(float random) const {
    float logarithm = -8;
    KERNEL_NO_UNROLL
    for (int halvings = 0; halvings < 18; ++halvings)
      logarithm += (share_within(expf(logarithm)) < random ? 4.0f : -4.0f) / float(1 << halvings);
    return expf(logarithm);
  }

 private:
  // The formulas are 0 / 0 at a size of 1.
  static KERNEL_FN float off_the_pole(float size) {
    return fabsf(size - 1) < 0.02f ? 1 + copysignf(0.02f, size - 1) : size;
  }

  KERNEL_FN float backward() const {
    const float size = off_the_pole(scale);
    return (powf(size, -slope) - 1) / (size - 1);
  }
};

struct PhaseValue {
  float value, pdf;
};

struct PhaseSample {
  float cosine;
  float weight;  // The value over the density.
};

// Draine's function, of which Henyey-Greenstein (alpha 0) and Rayleigh (g 0, alpha 1) are cases, or
// Fournier-Forand's, whose two numbers then stand in `g` and `alpha`.
struct Phase {
  float g, alpha;
  uint32_t is_fournier_forand;

  KERNEL_FN bool equals(const Phase& other) const { return g == other.g && alpha == other.alpha; }

  KERNEL_FN PhaseValue evaluate(float cosine) const {
    if (is_fournier_forand != 0) {
      const float density = FournierForand{g, alpha}.density(max((1 - cosine) / 2, 1e-7f));
      return {density, density};
    }
    const float pdf = henyey_greenstein(g, cosine);
    return {pdf * bulge(cosine), pdf};
  }

  KERNEL_FN PhaseSample sample(float random) const {
    if (is_fournier_forand != 0) return {1 - 2 * FournierForand{g, alpha}.sample(random), 1};
    const float cosine = sample_henyey_greenstein(g, random);
    return {cosine, bulge(cosine)};
  }

  // About the angle over which it scatters light, from 0 to 1.
  KERNEL_FN float spread() const { return is_fournier_forand != 0 ? 0.0f : 1 - fabsf(g); }

 private:
  KERNEL_FN float bulge(float cosine) const {
    return (1 + alpha * cosine * cosine) / (1 + alpha * (1 + 2 * g * g) / 3);
  }
};

constexpr float kDensest = 1e15f;  // Extinction, which must not overflow.

// What the volume programs at a point add up to.
struct Medium {
  float3 extinction = {};
  float3 scattering = {};
  float3 emission = {};
  // One phase function, picked at random, stands for all, with this coefficient.
  Phase phase = {};
  float3 phase_color = {};  // Sums to 1.
  uint32_t noise = 0;
  uint32_t phase_count = 0;
  float scale = 1;  // Of the densities of the program that runs.

  KERNEL_FN float3 phase_scattering() const { return phase_color * sum(scattering); }

  KERNEL_FN void add_scattering(float3 coefficient, const Phase& other) {
    coefficient = non_negative(coefficient);
    const float before = sum(scattering);
    const float added = sum(coefficient);
    if (!(added > 0)) return;
    scattering += coefficient;
    if (before > 0 && phase.equals(other)) {
      phase_color = (phase_color * before + coefficient) / (before + added);
      return;
    }
    ++phase_count;
    noise = mix_bits(noise + 1);
    if (unit_float(noise) * (before + added) <= added) {
      phase = other;
      phase_color = coefficient / added;
    }
  }
};

}  // namespace kiln::kernel
