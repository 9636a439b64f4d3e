#include <OpenImageIO/color.h>
#include <OpenImageIO/imageio.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "engine/image/module/functions.h"

namespace kiln::image_module {

void write_image(const char* name, const char* path, uint32_t width, uint32_t height,
                 uint32_t channels, const float* pixels) {
  const auto output = OIIO::ImageOutput::create(name);
  if (!output) throw std::runtime_error(OIIO::geterror());
  const std::string_view format = output->format_name();
  const bool linear = format == "openexr" || format == "hdr" || format == "tiff";
  const bool has_alpha = channels == 4 && output->supports("alpha") != 0 && format != "jpeg";
  const uint32_t colors = channels == 1 && format != "hdr" ? 1 : 3;
  const uint32_t stored = colors + (has_alpha ? 1 : 0);

  std::vector<float> samples(size_t{width} * height * stored);
  float* out = samples.data();
  for (size_t y = height; y-- > 0;) {
    for (size_t x = 0; x < width; ++x) {
      const float* in = pixels + (y * width + x) * channels;
      const float coverage = has_alpha && in[3] > 0 ? in[3] : 1;
      for (uint32_t c = 0; c < colors; ++c) {
        const float value = in[std::min(c, channels - 1)];
        *out++ = linear ? value : OIIO::linear_to_sRGB(value / coverage);
      }
      if (has_alpha) *out++ = in[3];
    }
  }

  OIIO::ImageSpec spec(static_cast<int>(width), static_cast<int>(height), static_cast<int>(stored),
                       linear ? OIIO::TypeDesc::FLOAT : OIIO::TypeDesc::UINT8);
  if (!linear) {
    spec.attribute("oiio:ColorSpace", "sRGB");
    spec.attribute("oiio:UnassociatedAlpha", 1);
  }
  if (!output->open(path, spec) || !output->write_image(OIIO::TypeDesc::FLOAT, samples.data()) ||
      !output->close()) {
    throw std::runtime_error(output->geterror());
  }
}

}  // namespace kiln::image_module
