#pragma once

#include <span>

#include "engine/filters/pyramid.h"

namespace kiln::filters {

// Moves the fine detail of a denoised picture towards that of its denoised quarters, which are RGBA
// with a weight for alpha. The picture is RGB or RGBA, and keeps its alpha. It changes little
// where it has no detail, and where `noisy`, which it was made from, has hardly any noise.
void blend_detail(Size size, std::span<float> denoised, std::span<const float> quarters,
                  std::span<const float> noisy);

}  // namespace kiln::filters
