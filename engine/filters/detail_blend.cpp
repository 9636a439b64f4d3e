#include "engine/filters/detail_blend.h"

#include "engine/filters/interleaved.h"

namespace kiln::filters {
namespace {

using kernel::float3;
using kernel::float4;

// The two pictures err differently, so a blend has less error than either. The quarters are better
// at detail, and mottled where a smooth surface was noisy. Both count the same where the detail has
// this part of the noise's energy.
constexpr float kEvenDetail = 0.02f;
// Where the pixels have hardly any noise, a difference is more likely the quarters' error. Their
// share is halved where the noise has this part of the difference's energy.
constexpr float kLeastNoise = 0.15f;
// In the quarters the denoiser sees half as far, so it leaves more blotches past this level.
constexpr int kLevels = 3;

Image<float4> smoothed(const Image<float4>& image, int levels) {
  Image<float4> half = halved(image);
  return doubled(levels > 1 ? smoothed(half, levels - 1) : std::move(half), image.size());
}

// Over the brighter of the two, so that no highlight spreads.
float3 change_between(float3 own, float3 other) {
  return (other - own) / each(max(own, other), lifted);
}

float share_of_quarters(float difference, float noise, float detail) {
  const float trust = noise / (noise + kLeastNoise * difference + 1e-12f);
  const float odds = std::cbrt(detail / (kEvenDetail * noise + 1e-12f));
  return trust * odds / (1 + odds);
}

}  // namespace

void blend_detail(Size size, std::span<float> denoised, std::span<const float> quarters,
                  std::span<const float> noisy) {
  const auto weight_at = [&](int x, int y) {
    return quarters[4 * (size_t(y) * size.width + x) + 3];
  };
  const auto own_at = [&](int x, int y) { return pixel_of(denoised, size, x, y); };
  const auto change_to = [&](std::span<const float> picture, int x, int y) {
    return change_between(own_at(x, y), pixel_of(picture, size, x, y)) * weight_at(x, y);
  };
  const Image changes = pooled(size, [&](int x, int y) {
    const float3 change = change_to(quarters, x, y);
    return with_w(change, energy_of(change));
  });
  const Colors coarse = pooled(size, own_at);
  const Image noise_and_detail = pooled(size, [&](int x, int y) {
    return kernel::float2{energy_of(change_to(noisy, x, y)),
                          energy_of(change_between(own_at(x, y), enlarged(coarse, x, y)))};
  });
  const Colors energies = blurred(Colors(changes.size(), [&](int x, int y) {
    return float3{changes(x, y).w, noise_and_detail(x, y).x, noise_and_detail(x, y).y};
  }));
  const Values shares(energies.size(), [&](int x, int y) {
    const auto [difference, noise, detail] = energies(x, y);
    return share_of_quarters(difference, noise, detail);
  });
  const Image blotches = smoothed(changes, kLevels - 1);
  brighten(denoised, size, [&](int x, int y) {
    return (removed_from(quarters, denoised, size, x, y) - xyz(enlarged(blotches, x, y))) *
           (enlarged(shares, x, y) * weight_at(x, y));
  });
}

}  // namespace kiln::filters
