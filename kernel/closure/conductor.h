#pragma once

// Fresnel's equations for a complex index of refraction.

#include "kernel/closure/fresnel.h"

namespace kiln::kernel {

struct Complex {
  float real, imaginary;

  KERNEL_FN Complex operator+(Complex b) const { return {real + b.real, imaginary + b.imaginary}; }
  KERNEL_FN Complex operator-(Complex b) const { return {real - b.real, imaginary - b.imaginary}; }
  KERNEL_FN Complex operator*(float b) const { return {real * b, imaginary * b}; }
  KERNEL_FN Complex operator*(Complex b) const {
    return {real * b.real - imaginary * b.imaginary, real * b.imaginary + imaginary * b.real};
  }
  KERNEL_FN Complex operator/(Complex b) const {
    return *this * Complex{b.real, -b.imaginary} * safe_divide(1, b.norm());
  }
  KERNEL_FN float norm() const { return real * real + imaginary * imaginary; }

  // Of a number in the upper half plane.
  KERNEL_FN Complex root() const {
    const float size = sqrtf(norm());
    return {safe_sqrt((size + real) / 2), safe_sqrt((size - real) / 2)};
  }
};

// Of the reflected wave, for the two polarisations.
struct Amplitudes {
  Complex across, along;
};

KERNEL_FN Amplitudes reflected_amplitudes(float cosine, Complex ior) {
  const Complex squared = ior * ior;
  const Complex beyond = (squared - Complex{1 - cosine * cosine, 0}).root();
  const Complex before = {cosine, 0};
  return {(before - beyond) / (before + beyond),
          (squared * cosine - beyond) / (squared * cosine + beyond)};
}

KERNEL_FN float conductor_reflectance(float cosine, Complex ior, bool approximate) {
  if (approximate) {  // Holds for a large index.
    const float across = (square(ior.real - cosine) + square(ior.imaginary)) /
                         (square(ior.real + cosine) + square(ior.imaginary));
    const Complex one = {1, 0};
    return (across + (ior * cosine - one).norm() / (ior * cosine + one).norm()) / 2;
  }
  const Amplitudes reflected = reflected_amplitudes(cosine, ior);
  return (reflected.across.norm() + reflected.along.norm()) / 2;
}

KERNEL_OUTLINED float3 conductor_fresnel(float cosine, float3 ior, float3 extinction,
                                         bool approximate) {
  return {conductor_reflectance(cosine, {ior.x, extinction.x}, approximate),
          conductor_reflectance(cosine, {ior.y, extinction.y}, approximate),
          conductor_reflectance(cosine, {ior.z, extinction.z}, approximate)};
}

// The index of a metal with these reflectances: Gulbrandsen, "Artist Friendly Metallic Fresnel",
// 2014.
KERNEL_FN Complex conductor_like(float head_on, float at_edge) {
  const float f0 = min(head_on, 0.999f);
  const float root = sqrtf(f0);
  const float real = mix((1 + root) / (1 - root), (1 - f0) / (1 + f0), at_edge);
  return {real, safe_sqrt((f0 * square(real + 1) - square(real - 1)) / (1 - f0))};
}

}  // namespace kiln::kernel
