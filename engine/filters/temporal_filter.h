#pragma once

#include <span>

#include "engine/filters/pyramid.h"
#include "kernel/base/vector.h"

namespace kiln::filters {

// Interleaved pixels. Both colours are RGB, or both RGBA.
struct Frame {
  Size size;
  std::span<float> denoised;  // Filtered in place. Alpha is kept.
  std::span<const float> noisy;
  std::span<const float> albedo;  // These three have three channels.
  std::span<const float> normal;
  std::span<const float> motion;  // In pixels, to where each was in the frame before.
};

// Blends each denoised frame of a sequence with its last result, wherever the two differ by no more
// than the frame's noise explains. docs/denoising.md gives the method.
class TemporalFilter {
 public:
  // A frame that starts afresh stays as it is. So does one of another size, or after a cut.
  void apply(const Frame& frame, bool follows);

 private:
  struct Layers {
    Image<kernel::float3> color, albedo, normal;
  };

  Layers last_;
};

}  // namespace kiln::filters
