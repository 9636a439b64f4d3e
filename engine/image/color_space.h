#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>

#include "engine/base/image_source.h"

struct KilnColorTransform;

namespace kiln::image {

// The way from an image's colour space to scene linear.
class ColorSpace {
 public:
  ColorSpace() = default;  // No conversion.
  // Throws an Error that says why when the space cannot be converted.
  ColorSpace(const ImageSource& source, const std::string& color_config);

  bool is_srgb() const { return is_srgb_; }  // The kernels decode it.
  bool needs_transform() const { return transform_ != nullptr; }
  // For straight colours; safe to call from many threads.
  void transform(std::span<std::array<float, 4>> pixels) const;

 private:
  bool is_srgb_ = false;
  std::shared_ptr<KilnColorTransform> transform_;
};

}  // namespace kiln::image
