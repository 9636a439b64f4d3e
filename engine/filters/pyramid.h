#pragma once

// Pictures in host memory, and the steps between the levels of their pyramids: Burt and Adelson,
// "The Laplacian Pyramid as a Compact Image Code", 1983.

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "engine/base/tasks.h"

namespace kiln::filters {

constexpr size_t kRowsAtOnce = 16;

struct Size {
  int width = 0, height = 0;
  bool operator==(const Size&) const = default;
};

template <typename Pixel>
class Image {
 public:
  Image() = default;
  // Calls `make(x, y)` for each pixel, on all cores.
  Image(Size size, const auto& make)
      : size_(size),
        pixels_(std::make_unique_for_overwrite<Pixel[]>(size_t(size.width) * size.height)) {
    parallel_for_each(size.height, kRowsAtOnce, [&](size_t y) {
      for (int x = 0; x < size.width; ++x) pixels_[y * size.width + x] = make(x, int(y));
    });
  }

  Size size() const { return size_; }
  Pixel operator()(int x, int y) const { return pixels_[size_t(y) * size_.width + x]; }
  // Past an edge, its pixels repeat.
  Pixel clamped(int x, int y) const {
    return (*this)(std::clamp(x, 0, size_.width - 1), std::clamp(y, 0, size_.height - 1));
  }

 private:
  Size size_;
  std::unique_ptr<Pixel[]> pixels_;
};

template <typename Make>
Image(Size, const Make&) -> Image<std::invoke_result_t<Make, int, int>>;

// By the binomial filter of five taps. Only every `step`th pixel is kept.
template <typename Pixel>
Image<Pixel> blurred(const Image<Pixel>& image, int step = 1) {
  const auto filter = [](const auto& tap) {
    return (tap(-2) + tap(2) + (tap(-1) + tap(1)) * 4.0f + tap(0) * 6.0f) * (1.0f / 16);
  };
  const auto [width, height] = image.size();
  const Size size = {(width + step - 1) / step, (height + step - 1) / step};
  const Image rows({size.width, height}, [&](int x, int y) {
    return filter([&](int offset) { return image.clamped(x * step + offset, y); });
  });
  return {size, [&](int x, int y) {
            return filter([&](int offset) { return rows.clamped(x, y * step + offset); });
          }};
}

template <typename Pixel>
Image<Pixel> halved(const Image<Pixel>& image) {
  return blurred(image, 2);
}

// `size` is the one that it was halved from.
template <typename Pixel>
Image<Pixel> doubled(const Image<Pixel>& image, Size size) {
  const auto filter = [](int place, const auto& tap) {
    const int half = place / 2;
    return place % 2 != 0 ? (tap(half) + tap(half + 1)) * 0.5f
                          : (tap(half - 1) + tap(half + 1) + tap(half) * 6.0f) * 0.125f;
  };
  const Image rows({size.width, image.size().height}, [&](int x, int y) {
    return filter(x, [&](int column) { return image.clamped(column, y); });
  });
  return {size,
          [&](int x, int y) { return filter(y, [&](int row) { return rows.clamped(x, row); }); }};
}

// The means of `make(x, y)` over blocks of 2x2. With enlarged(), it spares the pictures of the full
// size that halved() and doubled() would take.
auto pooled(Size size, const auto& make) {
  return Image({(size.width + 1) / 2, (size.height + 1) / 2}, [&](int x, int y) {
    const int right = std::min(2 * x + 1, size.width - 1),
              top = std::min(2 * y + 1, size.height - 1);
    return (make(2 * x, 2 * y) + make(right, 2 * y) + make(2 * x, top) + make(right, top)) * 0.25f;
  });
}

// At a pixel of the picture that `half` was pooled from.
template <typename Pixel>
Pixel enlarged(const Image<Pixel>& half, int x, int y) {
  const int column = x / 2, row = y / 2;
  const int beside = std::clamp(column + x % 2 * 2 - 1, 0, half.size().width - 1);
  const auto along = [&](int at) { return half(column, at) * 0.75f + half(beside, at) * 0.25f; };
  return along(row) * 0.75f +
         along(std::clamp(row + y % 2 * 2 - 1, 0, half.size().height - 1)) * 0.25f;
}

// Between the pixels, by Keys' cubic with a = -3/4, which stays sharp when it is used many times.
template <typename Pixel>
Pixel interpolated(const Image<Pixel>& image, float x, float y) {
  const auto weights_at = [](float share) {
    const auto inner = [](float t) { return (1.25f * t - 2.25f) * t * t + 1; };
    const auto outer = [](float t) { return -0.75f * t * (1 - t) * (1 - t); };
    return std::array{outer(share), inner(share), inner(1 - share), outer(1 - share)};
  };
  const float left = std::floor(x), bottom = std::floor(y);
  const std::array across = weights_at(x - left), up = weights_at(y - bottom);
  Pixel total = {};
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      total = total + image.clamped(int(left) + column - 1, int(bottom) + row - 1) *
                          (across[column] * up[row]);
    }
  }
  return total;
}

}  // namespace kiln::filters
