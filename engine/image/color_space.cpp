#include "engine/image/color_space.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/base/error.h"
#include "engine/image/module_access.h"

namespace kiln::image {
namespace {

float decode_srgb(float value) {
  return value < 0.04045f ? value / 12.92f : std::pow((value + 0.055f) / 1.055f, 2.4f);
}

// Whether the space does nothing but apply `curve` to each channel.
bool is_curve(const ColorSpace& space, float (*curve)(float)) {
  std::vector<std::array<float, 4>> probes;
  for (int step = 0; step <= 32; ++step) {
    const float value = static_cast<float>(step) / 32;
    probes.push_back({value, 1 - value, value * value, 1});
  }
  std::vector<std::array<float, 4>> results = probes;
  space.transform(results);
  return std::ranges::equal(probes, results, [&](const auto& probe, const auto& result) {
    return std::abs(curve(probe[0]) - result[0]) + std::abs(curve(probe[1]) - result[1]) +
               std::abs(curve(probe[2]) - result[2]) <
           1e-4f;
  });
}

}  // namespace

ColorSpace::ColorSpace(const ImageSource& source, const std::string& color_config) {
  if (source.is_data) return;
  const std::string& name = source.color_space;
  const bool by_name = source.color_transform.empty();
  is_srgb_ = by_name && name == "sRGB";
  if (is_srgb_) return;
  if (by_name && (name.empty() || name == "scene_linear" || name == "Linear Rec.709")) return;
  if (by_name && color_config.empty()) {
    throw Error(ErrorKind::InvalidArgument, "the scene names no OpenColorIO configuration");
  }

  const KilnImageModule& module = image_module();
  KilnImageMessage message{};
  KilnColorTransform* transform =
      by_name ? module.find_transform(color_config.c_str(), name.c_str(), &message)
              : module.parse_transform(source.color_transform.c_str(), &message);
  if (transform == nullptr) throw Error(ErrorKind::File, message.text);
  transform_.reset(transform, module.free_transform);

  // Under any name, these two keep their samples as they are, as in Cycles.
  is_srgb_ = is_curve(*this, decode_srgb);
  if (is_srgb_ || is_curve(*this, [](float value) { return value; })) transform_.reset();
}

void ColorSpace::transform(std::span<std::array<float, 4>> pixels) const {
  image_module().apply_transform(transform_.get(), pixels.data()->data(), pixels.size());
}

}  // namespace kiln::image
