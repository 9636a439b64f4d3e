#include "engine/filters/detail_blend.h"

#include "engine/filters/interleaved.h"

namespace kiln::filters {
namespace {

using kernel::float3;

// The two pictures err differently, so a blend has less error than either.
constexpr float kShareOfQuarters = 0.65f;
// In the quarters the denoiser sees half as far, so it leaves more blotches past this level.
constexpr int kLevels = 3;

Colors smoothed(const Colors& colors, int levels) {
  Colors half = halved(colors);
  return doubled(levels > 1 ? smoothed(half, levels - 1) : std::move(half), colors.size());
}

}  // namespace

void blend_detail(Size size, std::span<float> denoised, std::span<const float> quarters) {
  const auto weight_at = [&](int x, int y) {
    return quarters[4 * (size_t(y) * size.width + x) + 3];
  };
  // Over the brighter of the two, so that no highlight spreads.
  const Colors changes(size, [&](int x, int y) {
    const float3 own = pixel_of(denoised, size, x, y), other = pixel_of(quarters, size, x, y);
    return (other - own) / each(max(own, other), lifted) * weight_at(x, y);
  });
  const Colors blotches = smoothed(changes, kLevels);
  brighten(denoised, size, [&](int x, int y) {
    return (removed_from(quarters, denoised, size, x, y) - blotches(x, y)) *
           (kShareOfQuarters * weight_at(x, y));
  });
}

}  // namespace kiln::filters
