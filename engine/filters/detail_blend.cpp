#include "engine/filters/detail_blend.h"

#include "engine/filters/interleaved.h"

namespace kiln::filters {
namespace {

using kernel::float3;
using kernel::float4;

// The two pictures err differently, so a blend has less error than either.
constexpr float kShareOfQuarters = 0.78f;
// Where the pixels have hardly any noise, a difference is more likely the quarters' error. Their
// share is halved where the noise has this part of the difference's energy.
constexpr float kLeastNoise = 0.15f;
// In the quarters the denoiser sees half as far, so it leaves more blotches past this level.
constexpr int kLevels = 4;

Image<float4> smoothed(const Image<float4>& image, int levels) {
  Image<float4> half = halved(image);
  return doubled(levels > 1 ? smoothed(half, levels - 1) : std::move(half), image.size());
}

}  // namespace

void blend_detail(Size size, std::span<float> denoised, std::span<const float> quarters,
                  std::span<const float> noisy) {
  const auto weight_at = [&](int x, int y) {
    return quarters[4 * (size_t(y) * size.width + x) + 3];
  };
  // Over the brighter of the two, so that no highlight spreads. The fourth value is its energy.
  const auto changes_to = [&](std::span<const float> picture) {
    return pooled(size, [&](int x, int y) {
      const float3 own = pixel_of(denoised, size, x, y), other = pixel_of(picture, size, x, y);
      const float3 change = (other - own) / each(max(own, other), lifted) * weight_at(x, y);
      return with_w(change, average(change * change));
    });
  };
  const Image changes = changes_to(quarters), noise = changes_to(noisy);
  const Image energies = blurred(Image(changes.size(), [&](int x, int y) {
    return kernel::float2{changes(x, y).w, noise(x, y).w};
  }));
  const Image blotches = smoothed(changes, kLevels - 1);
  brighten(denoised, size, [&](int x, int y) {
    const kernel::float2 energy = enlarged(energies, x, y);
    const float trust = energy.y / (energy.y + kLeastNoise * energy.x + 1e-12f);
    return (removed_from(quarters, denoised, size, x, y) - xyz(enlarged(blotches, x, y))) *
           (kShareOfQuarters * trust * weight_at(x, y));
  });
}

}  // namespace kiln::filters
