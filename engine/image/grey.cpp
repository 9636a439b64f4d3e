#include "engine/image/grey.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/image/samples.h"

namespace kiln::image {
namespace {

// `Bits` is an integer of the size of `Sample`, since halves do not compare.
template <typename Sample, typename Bits>
void keep_first_channel(Texture& texture, TexelFormat grey) {
  using Texel = std::array<Bits, 4>;
  const std::span texels(reinterpret_cast<const Texel*>(texture.texels.data()),
                         size_t{texture.width} * texture.height);
  const auto opaque = std::bit_cast<Bits>(from_float<Sample>(1));
  const auto is_grey = [&](const Texel& texel) {
    return texel[0] == texel[1] && texel[0] == texel[2] && texel[3] == opaque;
  };
  if (!std::ranges::all_of(texels, is_grey)) return;
  const auto samples = std::make_shared<std::vector<Bits>>((texels.size() + 3) / 4 * 4);
  std::ranges::transform(texels, samples->begin(), [](const Texel& texel) { return texel[0]; });
  texture.format = grey;
  texture.texels = {std::as_bytes(std::span(*samples)), samples};
}

}  // namespace

void compact_if_grey(Texture& texture) {
  using enum TexelFormat;
  switch (texture.format) {
    case Rgba8: return keep_first_channel<uint8_t, uint8_t>(texture, Grey8);
    case Rgba16: return keep_first_channel<uint16_t, uint16_t>(texture, Grey16);
    case RgbaHalf: return keep_first_channel<Half, uint16_t>(texture, GreyHalf);
    case RgbaFloat: return keep_first_channel<float, uint32_t>(texture, GreyFloat);
    default: return;
  }
}

}  // namespace kiln::image
