#pragma once

// Colours from physics: the Wavelength and Blackbody nodes.

#include "kernel/nodes/node.h"

namespace kiln::kernel {

constexpr int kObserverSamples = 81;

// The CIE 1931 standard observer's X, Y and Z times 10,000, from 380 to 780 nm in steps of 5.
// clang-format off
KERNEL_TABLE uint16_t kObserver[kObserverSamples][3] = {
    {14,0,65}, {22,1,105}, {42,1,201}, {76,2,362}, {143,4,679}, {232,6,1102}, {435,12,2074},
    {776,22,3713}, {1344,40,6456}, {2148,73,10391}, {2839,116,13856}, {3285,168,16230},
    {3483,230,17471}, {3481,298,17826}, {3362,380,17721}, {3187,480,17441}, {2908,600,16692},
    {2511,739,15281}, {1954,910,12876}, {1421,1126,10419}, {956,1390,8130}, {580,1693,6162},
    {320,2080,4652}, {147,2586,3533}, {49,3230,2720}, {24,4073,2123}, {93,5030,1582},
    {291,6082,1117}, {633,7100,782}, {1096,7932,573}, {1655,8620,422}, {2257,9149,298},
    {2904,9540,203}, {3597,9803,134}, {4334,9950,87}, {5121,10000,57}, {5945,9950,39},
    {6784,9786,27}, {7621,9520,21}, {8425,9154,18}, {9163,8700,17}, {9786,8163,14}, {10263,7570,11},
    {10567,6949,10}, {10622,6310,8}, {10456,5668,6}, {10026,5030,3}, {9384,4412,2}, {8544,3810,2},
    {7514,3210,1}, {6424,2650,0}, {5419,2170,0}, {4479,1750,0}, {3608,1382,0}, {2835,1070,0},
    {2187,816,0}, {1649,610,0}, {1212,446,0}, {874,320,0}, {636,232,0}, {468,170,0}, {329,119,0},
    {227,82,0}, {158,57,0}, {114,41,0}, {81,29,0}, {58,21,0}, {41,15,0}, {29,10,0}, {20,7,0},
    {14,5,0}, {10,4,0}, {7,2,0}, {5,2,0}, {3,1,0}, {2,1,0}, {2,1,0}, {1,0,0}, {1,0,0}, {1,0,0},
    {0,0,0}};
// clang-format on

KERNEL_FN float3 observer(int sample) {
  return float3{float(kObserver[sample][0]), float(kObserver[sample][1]),
                float(kObserver[sample][2])} *
         1e-4f;
}

// The rows of a matrix from CIE XYZ.
struct RgbSpace {
  float3 red, green, blue;
};

KERNEL_FN RgbSpace rec709() {
  return {{3.2404542f, -1.5371385f, -0.4985314f},
          {-0.9692660f, 1.8760108f, 0.0415560f},
          {0.0556434f, -0.2040259f, 1.0572252f}};
}

// Without the negative parts of colours outside the space.
KERNEL_FN float3 xyz_to_rgb(float3 xyz, const RgbSpace& space = rec709()) {
  return non_negative({dot(xyz, space.red), dot(xyz, space.green), dot(xyz, space.blue)});
}

struct SpectrumIn {
  float value;
  RgbSpace space;
};

// Planck's law, without its constant factor.
KERNEL_FN float planck(float micrometers, float kelvin) {
  return 1 / (square(square(micrometers)) * micrometers *
              (expf(14387.77f / (micrometers * kelvin)) - 1));
}

KERNEL_FN ColorOut wavelength(const SpectrumIn& nanometers) {
  const float place = (nanometers.value - 380) * (1 / 5.0f);
  if (!(place > -1 && place < kObserverSamples - 1)) return {};
  const int below = int(place);
  constexpr float kCyclesScale = 1 / 2.52f;
  return {xyz_to_rgb(mix(observer(below), observer(below + 1), place - float(below)),
                     nanometers.space) *
          kCyclesScale};
}

// Of luminance 1, and constant outside the temperatures that Cycles covers.
KERNEL_FN ColorOut blackbody(const SpectrumIn& temperature) {
  const float kelvin = clamp(temperature.value, 800.0f, 12000.0f);
  float3 xyz = {};
  KERNEL_NO_UNROLL
  for (int sample = 0; sample < kObserverSamples; ++sample) {
    xyz += observer(sample) * planck(0.38f + 0.005f * float(sample), kelvin);
  }
  return {xyz_to_rgb(xyz / xyz.y, temperature.space)};
}

}  // namespace kiln::kernel
