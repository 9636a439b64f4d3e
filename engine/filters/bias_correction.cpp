#include "engine/filters/bias_correction.h"

#include "engine/filters/interleaved.h"

namespace kiln::filters {
namespace {

using kernel::float3;
using kernel::float4;
// Shares that were taken away, each times its weight, and the weights.
using Evidence = Image<float4>;

// Each level halves the picture. Finer ones hold more noise than bias.
constexpr int kFinestLevel = 2;
constexpr int kCoarsestLevel = 5;
// The bias that each level is expected to add. It was fitted to three race scenes, by FLIP.
constexpr float kTypicalBias = 0.003f;
constexpr float kLeastVariance = 1e-5f;
constexpr float kMostRemoved = 1e6f;  // Keeps the squares finite.

// At half the size. A pixel counts by the inverse of the variance around it, so fireflies and
// edges hardly count.
Evidence evidence_of(Size size, std::span<const float> denoised, std::span<const float> noisy) {
  const Evidence removed = pooled(size, [&](int x, int y) {
    const float3 share = each(removed_from(noisy, denoised, size, x, y), [](float value) {
      return std::clamp(value, -kMostRemoved, kMostRemoved);
    });
    return with_w(share, energy_of(share));
  });
  const Evidence around = blurred(removed);
  return {removed.size(), [&](int x, int y) {
            const float weight = 1 / (around(x, y).w + kLeastVariance);
            return with_w(xyz(removed(x, y)) * weight, weight);
          }};
}

// Each level moves the coarser estimate towards its own weighted mean, as far as that is certain.
Colors bias_of(const Evidence& evidence, int level) {
  const Size size = evidence.size();
  Colors coarser = level == kCoarsestLevel ? Colors(size, [](int, int) { return float3{}; })
                                           : doubled(bias_of(halved(evidence), level + 1), size);
  if (level < kFinestLevel) return coarser;
  const auto pooled_pixels = float(3 << 2 * level);
  const float prior_weight = 1 / (kernel::square(kTypicalBias) * pooled_pixels);
  return {size, [&](int x, int y) {
            const float4 found = evidence(x, y);
            return (xyz(found) + coarser(x, y) * prior_weight) / (found.w + prior_weight);
          }};
}

}  // namespace

void correct_bias(Size size, std::span<float> denoised, std::span<const float> noisy) {
  const Colors bias = bias_of(evidence_of(size, denoised, noisy), 1);
  brighten(denoised, size, [&](int x, int y) { return enlarged(bias, x, y); });
}

}  // namespace kiln::filters
