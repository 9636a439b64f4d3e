#pragma once

// From the colour that a subsurface should show to the albedo of one scattering event.

#include "kernel/base/vector.h"

namespace kiln::kernel {

// Van de Hulst's inversion, from "Multiple Light Scattering", 1980.
KERNEL_FN float van_de_hulst_albedo(float color, float anisotropy) {
  const float similarity =
      square(4.09712f + 4.20863f * color - sqrtf(9.59217f + color * (41.6808f + 17.7126f * color)));
  return safe_divide(1 - similarity, 1 - anisotropy * similarity);
}

// The fit of Wrenninge, Villemin and Hery, "Path Traced Subsurface Scattering using Anisotropic
// Phase Functions and Non-Exponential Free Flights", 2017: six polynomials in the anisotropy.
// clang-format off
KERNEL_TABLE float kAlbedoFit[6][8] = {
    {1.8260523782f, -1.28451056436f, -1.79904629312f, 9.19393289202f, -22.8215585862f, 32.0234874259f, -23.6264803333f, 7.21067002658f},
    {0, 31.1491581433f, -201.847017512f, 841.576016723f, -2018.09288505f, 2731.71560286f, -1935.41424244f, 559.009054474f},
    {1.09686102424f, -0.394704063468f, 1.05258115941f, -8.83963712726f, 28.8643230661f, -46.8802913581f, 38.5402837518f, -12.7181042538f},
    {0.496310210422f, 0.360146581622f, -2.15139309747f, 17.8896899217f, -55.2984010333f, 82.065982243f, -58.5106008578f, 15.8478295021f},
    {0, 76.7316253952f, -594.356773233f, 2448.8834203f, -5576.68528998f, 7116.60171912f, -4763.54467887f, 1303.5318055f},
    {2.40602999408f, -2.51814844609f, 9.18494908356f, -79.2191708682f, 259.082868209f, -403.613804597f, 302.85712436f, -87.4370473567f}};
// clang-format on

KERNEL_FN float albedo_fit_term(int row, float anisotropy) {
  float value = 0;
  KERNEL_NO_UNROLL
  for (int power = 7; power >= 0; --power) value = value * anisotropy + kAlbedoFit[row][power];
  return value;
}

KERNEL_FN float3 fitted_albedo(float3 color, float anisotropy) {
  const auto term = [&](int row) { return albedo_fit_term(row, anisotropy); };
  const float3 dark = {term(0), 4.98511194385f + 0.127355959438f * expf(term(1)), term(2)};
  const float3 light = {term(3), 4.23190299701f + 0.00310603949088f * expf(term(4)), term(5)};
  return each(color, [&](float channel) {
    const auto curve = [&](float3 fit) { return fit.x * powf(atanf(fit.y * channel), fit.z); };
    return channel > 0 ? mix(curve(dark), curve(light), sqrtf(sqrtf(channel))) : 0.0f;
  });
}

}  // namespace kiln::kernel
