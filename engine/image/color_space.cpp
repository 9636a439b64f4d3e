#include "engine/image/color_space.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/paths.h"
#include "engine/base/scratch_file.h"
#include "engine/image/module_access.h"

namespace kiln::image {
namespace {

// A transform needs no colour space, but OpenImageIO would load whatever $OCIO names. It drops a
// configuration whose only space is called Raw.
constexpr const char* kEmptyConfig = R"(ocio_profile_version: 2
roles: {default: Linear}
displays: {None: [!<View> {name: Raw, colorspace: Linear}]}
colorspaces: [!<ColorSpace> {name: Linear}]
)";

using Transform = std::shared_ptr<KilnColorTransform>;

Transform owned(KilnColorTransform* transform, const KilnImageMessage& message) {
  if (transform == nullptr) throw Error(ErrorKind::File, message.text);
  return {transform, image_module().free_transform};
}

Transform find_transform(const std::string& config, const std::string& name) {
  KilnImageMessage message{};
  return owned(
      image_module().find_transform(path_for_library(config).c_str(), name.c_str(), &message),
      message);
}

// OpenColorIO reads only from a path, and remembers files by it. So each text is read once, and its
// paths stay taken for as long as the process lasts.
Transform parse_transform(const std::string& ctf) {
  struct Parsed {
    ScratchFile config, file;
    Transform transform;
  };
  static std::mutex mutex;
  static auto& known = *new std::map<std::string, Parsed>;  // Threads may outlive statics.
  const KilnImageModule& module = image_module();
  const std::lock_guard lock(mutex);
  Parsed& parsed = known[ctf];
  if (parsed.transform) return parsed.transform;
  append_to_file(parsed.config.path(), kEmptyConfig);
  append_to_file(parsed.file.path(), ctf);
  KilnImageMessage message{};
  KilnColorTransform* transform =
      module.read_transform(parsed.config.path().c_str(), parsed.file.path().c_str(), &message);
  parsed.config.discard();
  parsed.file.discard();
  return parsed.transform = owned(transform, message);
}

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

  transform_ =
      by_name ? find_transform(color_config, name) : parse_transform(source.color_transform);

  // Under any name, these two keep their samples as they are, as in Cycles.
  is_srgb_ = is_curve(*this, decode_srgb);
  if (is_srgb_ || is_curve(*this, [](float value) { return value; })) transform_.reset();
}

void ColorSpace::transform(std::span<std::array<float, 4>> pixels) const {
  image_module().apply_transform(transform_.get(), pixels.data()->data(), pixels.size());
}

}  // namespace kiln::image
