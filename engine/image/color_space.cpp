#include "engine/image/color_space.h"

#include "engine/base/error.h"
#include "engine/image/module_access.h"

namespace kiln::image {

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
}

void ColorSpace::transform(std::span<std::array<float, 4>> pixels) const {
  image_module().apply_transform(transform_.get(), pixels.data()->data(), pixels.size());
}

}  // namespace kiln::image
