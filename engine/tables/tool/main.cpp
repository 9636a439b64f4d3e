// Writes the numbers of a kernel::EnergyTables, with commas, to the file that its argument names.

#include <array>
#include <bit>
#include <fstream>
#include <iomanip>

#include "engine/tables/tool/spectra.h"
#include "kernel/closure/microfacet.h"
#include "kernel/data/tables.h"

namespace kiln::kernel {
namespace {

constexpr int kPoints = 987;  // A Fibonacci lattice.
constexpr int kLatticeStep = 610;

float axis_value(int index, int size) { return max(float(index) / float(size - 1), 1e-4f); }

Lobe ggx(float roughness, float ior, uint32_t flags, float f0) {
  const float alpha = square(roughness);
  return {{},
          {{0, 0, 1}, lobe_type(LobeKind::Microfacet, flags)},
          {alpha, alpha, ior, 0},
          with_w(splat(f0), 0),
          {}};
}

// With `masked`, the lobe's albedo. Without, its mean Fresnel term over the facets whose mirror
// direction leaves the surface.
float integrate(const Lobe& lobe, float cosine, bool masked) {
  const float3 view = {sine_from_cosine(cosine), 0, cosine};
  const Distribution distribution = distribution_of(lobe);
  const float hidden = 1 + distribution.lambda(view);
  double total = 0;
  for (int i = 0; i < kPoints; ++i) {
    // Once reflected and once refracted, wherever both can happen.
    for (const float choice : {0.0f, kBelowOne}) {
      const float3 random = {(float(i) + 0.5f) / kPoints,
                             (float(i * kLatticeStep % kPoints) + 0.5f) / kPoints, choice};
      const LobeSample sample = sample_microfacet(lobe, view, random);
      if ((sample.flags & (choice == 0 ? kReflected : kTransmissionRay)) == 0) continue;
      total += sample.singular.value.x *
               (masked ? hidden / (hidden + distribution.lambda(sample.direction)) : 1.0f);
    }
  }
  return float(total / kPoints);
}

// The cosine-weighted mean of one roughness's albedos, whose rows go by the cosine's square root.
template <int kSize>
float mean_over_views(const float (&albedos)[kSize][kSize], int roughness) {
  float total = 0;
  float weights = 0;
  for (int view = 1; view < kSize; ++view) {
    const float root = axis_value(view, kSize);
    const float weight = root * root * root * (view == kSize - 1 ? 0.5f : 1.0f);
    total += albedos[view][roughness] * weight;
    weights += weight;
  }
  return total / weights;
}

void fill_reflection(EnergyTables& tables) {
  constexpr int kSize = EnergyTables::kFine;
  for (int rough = 0; rough < kSize; ++rough) {
    const Lobe white = ggx(axis_value(rough, kSize), 1, kReflects, 1);
    const Lobe black = ggx(axis_value(rough, kSize), 1, kReflects | kMetalFresnel, 0);
    for (int view = 0; view < kSize; ++view) {
      const float cosine = max(square(axis_value(view, kSize)), 1e-4f);
      tables.reflection[view][rough] = integrate(white, cosine, true);
      tables.schlick[view][rough] = integrate(black, cosine, false);
    }
    tables.mean_reflection[rough] = mean_over_views(tables.reflection, rough);
  }
}

void fill_dielectric(EnergyTables& tables, int step) {
  constexpr int kSize = EnergyTables::kCoarse;
  const float ior = max(f0_to_ior(square(square(axis_value(step, kSize)))), 1.001f);
  for (int rough = 0; rough < kSize; ++rough) {
    const float roughness = axis_value(rough, kSize);
    for (int view = 0; view < kSize; ++view) {
      const float cosine = max(square(axis_value(view, kSize)), 1e-4f);
      tables.fresnel[step][view][rough] =
          integrate(ggx(roughness, ior, kReflects | kDielectricFresnel, 0), cosine, false);
      for (const int leaving : {0, 1}) {
        const Lobe glass = ggx(roughness, leaving != 0 ? 1 / ior : ior,
                               kReflects | kRefracts | kDielectricFresnel, ior_to_f0(ior));
        tables.glass[leaving][step][view][rough] = integrate(glass, cosine, true);
      }
    }
    for (const int leaving : {0, 1})
      tables.mean_glass[leaving][step][rough] = mean_over_views(tables.glass[leaving][step], rough);
  }
}

}  // namespace
}  // namespace kiln::kernel

int main(int count, char** arguments) {
  using kiln::kernel::EnergyTables;
  if (count != 2) return 2;
  static EnergyTables tables;
  kiln::kernel::fill_reflection(tables);
  for (int step = 0; step < EnergyTables::kCoarse; ++step)
    kiln::kernel::fill_dielectric(tables, step);
  kiln::kernel::fill_spectra(tables.spectra);
  std::ofstream file(arguments[1]);
  file << std::fixed << std::setprecision(6);
  for (const float value : std::bit_cast<std::array<float, sizeof tables / sizeof(float)>>(tables))
    file << value << "f,\n";
  return file.flush() ? 0 : 1;
}
