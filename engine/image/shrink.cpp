#include "engine/image/shrink.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/base/tasks.h"
#include "engine/image/samples.h"

namespace kiln::image {
namespace {

template <typename Sample>
void average_blocks(Texture& texture, size_t block) {
  using Texel = std::array<Sample, 4>;
  const auto* in = reinterpret_cast<const Texel*>(texture.texels.data());
  const size_t across = std::min<size_t>(block, texture.width);
  const size_t down = std::min<size_t>(block, texture.height);
  const size_t width = texture.width / across;
  const size_t height = texture.height / down;
  const auto out = std::make_shared<std::vector<Texel>>(width * height);
  parallel_for_each(out->size(), 1024, [&](size_t i) {
    const Texel* corner = in + i / width * down * texture.width + i % width * across;
    std::array<double, 4> sum = {};
    for (size_t y = 0; y < down; ++y) {
      for (size_t x = 0; x < across; ++x) {
        for (size_t c = 0; c < 4; ++c) sum[c] += to_float(corner[y * texture.width + x][c]);
      }
    }
    for (size_t c = 0; c < 4; ++c) {
      (*out)[i][c] =
          from_float<Sample>(static_cast<float>(sum[c] / static_cast<double>(across * down)));
    }
  });
  texture.width = width;
  texture.height = height;
  texture.texels = {std::as_bytes(std::span(*out)), out};
}

}  // namespace

void shrink(Texture& texture, uint32_t limit, float scale) {
  const size_t longest = std::max(texture.width, texture.height);
  const auto is_too_large = [&](size_t block) {
    return static_cast<float>(block) * scale < 1 || (limit > 0 && longest > limit * block);
  };
  size_t block = 1;
  while (block < longest && is_too_large(block)) block *= 2;
  if (block == 1) return;
  switch (texture.format) {
    case TexelFormat::Rgba8: return average_blocks<uint8_t>(texture, block);
    case TexelFormat::Rgba16: return average_blocks<uint16_t>(texture, block);
    case TexelFormat::RgbaHalf: return average_blocks<Half>(texture, block);
    case TexelFormat::RgbaFloat: return average_blocks<float>(texture, block);
    default: return;
  }
}

}  // namespace kiln::image
