#include "plugin/src/picture_parts.h"

#include <algorithm>

#include "engine/base/tasks.h"

namespace kiln::plugin {
namespace {

constexpr size_t kPixelsAtOnce = size_t{1} << 15;

std::span<const float> part_of(const Tile& tile, std::string_view name) {
  const auto found = std::ranges::find_if(
      tile.passes, [&](const PassPixels& pass) { return !pass.requested && pass.name == name; });
  return found == tile.passes.end() ? std::span<const float>() : found->values;
}

}  // namespace

PictureParts::PictureParts(const Tile& tile)
    : quarters(part_of(tile, kQuartersPart)),
      uncaught(part_of(tile, kUncaughtPart)),
      shadows(part_of(tile, kShadowsPart)),
      backdrop(part_of(tile, kBackdropPart)) {}

void PictureParts::lay_over_shadows(std::span<float> picture,
                                    std::span<const float> denoised_shadows) const {
  parallel_for_each(picture.size() / 4, kPixelsAtOnce, [&](size_t pixel) {
    float* const rgba = &picture[4 * pixel];
    const float* const lit = &denoised_shadows[3 * pixel];
    const float clear = (1 - rgba[3]) * std::clamp((lit[0] + lit[1] + lit[2]) / 3, 0.0f, 1.0f);
    rgba[3] = backdrop.empty() ? 1 - clear : 1;
    for (size_t channel = 0; channel < 3 && !backdrop.empty(); ++channel)
      rgba[channel] += backdrop[3 * pixel + channel] * clear;
  });
}

}  // namespace kiln::plugin
