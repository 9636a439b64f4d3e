#pragma once

#include <span>

#include "engine/schedule/report.h"

namespace kiln::plugin {

// The parts of a tile's Combined pass that only the denoiser gets. One that the tile lacks is
// empty. Pictures are RGBA, and the shadows and the backdrop are RGB.
struct PictureParts {
  explicit PictureParts(const Tile& tile);

  // Turns the uncaught picture into the whole one, as the film does with noisy shadows.
  void lay_over_shadows(std::span<float> picture, std::span<const float> denoised_shadows) const;

  std::span<const float> quarters, uncaught, shadows, backdrop;
};

}  // namespace kiln::plugin
