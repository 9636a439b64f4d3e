#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "engine/base/tasks.h"
#include "engine/image/samples.h"

namespace kiln::image {

template <size_t kChannels, typename Sample>
void widen_rows(std::span<std::array<Sample, 4>> texels, size_t width) {
  constexpr size_t kRowsAtOnce = 16;
  const auto one = from_float<Sample>(1);
  parallel_for(texels.size() / width, kRowsAtOnce, [&](size_t begin, size_t end) {
    std::vector<std::array<Sample, kChannels>> narrow(width);
    for (size_t y = begin; y < end; ++y) {
      std::array<Sample, 4>* out = &texels[y * width];
      std::memcpy(narrow.data(), out, width * sizeof narrow[0]);
      for (const auto in : narrow) {
        if constexpr (kChannels == 3) {
          *out++ = {in[0], in[1], in[2], one};
        } else {
          *out++ = {in[0], in[0], in[0], kChannels == 2 ? in.back() : one};
        }
      }
    }
  });
}

// Turns rows that hold grey, grey and alpha, or RGB at their start into RGBA, in place.
template <typename Sample>
void widen_to_rgba(std::span<std::array<Sample, 4>> texels, size_t width, uint32_t channels) {
  if (channels == 1) widen_rows<1>(texels, width);
  if (channels == 2) widen_rows<2>(texels, width);
  if (channels == 3) widen_rows<3>(texels, width);
}

}  // namespace kiln::image
