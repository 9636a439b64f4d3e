#pragma once

// Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying
// Iridescence", 2017: Airy's sum, integrated against the eye's response in Fourier space.

#include "kernel/closure/conductor.h"
#include "kernel/data/tables.h"

namespace kiln::kernel {

struct Film {
  float thickness;  // In nanometres.
  float ior;

  KERNEL_FN bool exists() const { return thickness > 0.1f; }
};

// What lies under a film, for each channel.
struct Substrate {
  float3 ior, extinction;
  float3 f82;  // If not negative, these are F0 and F82, and the index is derived from them.
};

KERNEL_FN Complex fringe_contrast(const SpectralTables::Fringes& fringes, int channel,
                                  float path_difference) {
  constexpr int kLast = SpectralTables::kFringeSteps - 1;
  const float place = min(path_difference * (1 / SpectralTables::kFringeStep), float(kLast));
  const int32_t index = min(int32_t(place), kLast - 1);
  const float2 value =
      mix(load(&fringes[channel][index]), load(&fringes[channel][index + 1]), place - float(index));
  return {value.x, value.y};
}

// One polarisation's sum over the ways back and forth in the film.
class AirySum {
 public:
  // `inner_phase` counts only by its direction.
  KERNEL_FN AirySum(float outer_amplitude, Complex inner_phase, float inner) {
    const float outer = square(outer_amplitude);
    const float returned = safe_divide(square(1 - outer) * inner, 1 - outer * inner);
    total = outer + returned;
    term_ = {2 * (returned + outer - 1), 0};
    round_trip_ =
        inner_phase * (-outer_amplitude * safe_sqrt(safe_divide(inner, inner_phase.norm())));
  }

  KERNEL_FN void add_order(Complex contrast) {
    term_ = term_ * round_trip_;
    total += (term_ * contrast).real;
  }

  float total;

 private:
  Complex term_, round_trip_;
};

KERNEL_OUTLINED float3 film_reflectance(const SpectralTables::Fringes* fringes, float cosine,
                                        Film film, Substrate substrate) {
  const float cos2_inside = 1 - (1 - cosine * cosine) / square(film.ior);
  if (cos2_inside <= 0) return splat(1);
  const float cos_inside = sqrtf(cos2_inside);
  const Amplitudes outer = reflected_amplitudes(cosine, {film.ior, 0});
  float3 result = {};
  KERNEL_NO_UNROLL
  for (int channel = 0; channel < 3; ++channel) {
    Complex ior = {component(substrate.ior, channel), component(substrate.extinction, channel)};
    const float f82 = component(substrate.f82, channel);
    if (f82 >= 0) ior = conductor_like(ior.real, f82);
    ior = ior * (1 / film.ior);
    const Amplitudes inner = reflected_amplitudes(cos_inside, ior);
    float2 reflected = {inner.across.norm(), inner.along.norm()};
    if (f82 >= 0) {  // The derived index gives only the phase.
      const float3 f0 = splat((ior - Complex{1, 0}).norm() / (ior + Complex{1, 0}).norm());
      reflected.x = reflected.y = metal_fresnel(cos_inside, f0, f82_through(f0, splat(f82))).x;
    }
    AirySum across(outer.across.real, inner.across, reflected.x);
    AirySum along(outer.along.real, inner.along, reflected.y);
    KERNEL_NO_UNROLL
    for (int order = 1; order <= 3; ++order) {
      const Complex contrast = fringe_contrast(
          *fringes, channel, float(2 * order) * film.ior * film.thickness * cos_inside);
      across.add_order(contrast);
      along.add_order(contrast);
    }
    result = {result.y, result.z, saturate((across.total + along.total) / 2)};
  }
  return result;
}

// A tinted dielectric's F0 scales the film's colours, less and less towards total reflection.
KERNEL_FN float3 dielectric_film_reflectance(const SpectralTables::Fringes* fringes, float cosine,
                                             Film film, float ior, float3 f0) {
  if (square(ior) <= 1 - cosine * cosine) return splat(1);
  const float3 plain = film_reflectance(fringes, cosine, film, {splat(ior), {}, splat(-1)});
  const float true_f0 = ior_to_f0(ior);
  if (true_f0 <= 1e-5f) return plain;
  return plain *
         (splat(1) + (f0 / true_f0 - splat(1)) * saturate((splat(1) - plain) / (1 - true_f0)));
}

}  // namespace kiln::kernel
