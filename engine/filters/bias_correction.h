#pragma once

#include <span>

#include "engine/filters/pyramid.h"

namespace kiln::filters {

// A denoiser shifts the colours of smooth surfaces by a few thousandths, however many samples they
// have. This gives back the part of what it took away that is too broad and even to be noise.
// Both pictures are RGB, or both RGBA. A pixel's result depends on those within 140 pixels.
void correct_bias(Size size, std::span<float> denoised, std::span<const float> noisy);

}  // namespace kiln::filters
