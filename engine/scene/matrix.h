#pragma once

// Arithmetic on a scene's affine transforms.

#include <cmath>
#include <optional>

#include "engine/scene/items.h"

namespace kiln::scene {

inline double cofactor(const Matrix& m, size_t row, size_t column) {
  const auto at = [&](size_t r, size_t c) {
    return double{m[(row + r) % 3 * 4 + (column + c) % 3]};
  };
  return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

inline double determinant(const Matrix& m) {
  return m[0] * cofactor(m, 0, 0) + m[1] * cofactor(m, 0, 1) + m[2] * cofactor(m, 0, 2);
}

// Nothing when the matrix flattens space.
inline std::optional<Matrix> inverse(const Matrix& m) {
  const double scale = 1 / determinant(m);
  Matrix result;
  for (size_t row = 0; row < 3; ++row) {
    double offset = 0;
    for (size_t column = 0; column < 3; ++column) {
      const double value = cofactor(m, column, row) * scale;
      result[row * 4 + column] = static_cast<float>(value);
      offset -= value * m[column * 4 + 3];
    }
    result[row * 4 + 3] = static_cast<float>(offset);
  }
  for (const float value : result) {
    if (!std::isfinite(value)) return std::nullopt;
  }
  return result;
}

// Applies `second`, then `first`.
inline Matrix multiply(const Matrix& first, const Matrix& second) {
  Matrix result = {};
  for (size_t row = 0; row < 3; ++row) {
    result[row * 4 + 3] = first[row * 4 + 3];
    for (size_t column = 0; column < 4; ++column) {
      for (size_t k = 0; k < 3; ++k)
        result[row * 4 + column] += first[row * 4 + k] * second[k * 4 + column];
    }
  }
  return result;
}

// Scales, rotates by XYZ Euler angles, then translates.
inline Matrix compose(const Vec3& translation, const Vec3& angles, const Vec3& scale) {
  Matrix result = {scale[0], 0, 0, 0, 0, scale[1], 0, 0, 0, 0, scale[2], 0};
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t a = (axis + 1) % 3;
    const size_t b = (axis + 2) % 3;
    Matrix turn = kIdentity;
    turn[a * 4 + a] = turn[b * 4 + b] = std::cos(angles[axis]);
    turn[b * 4 + a] = std::sin(angles[axis]);
    turn[a * 4 + b] = -turn[b * 4 + a];
    result = multiply(turn, result);
  }
  for (size_t row = 0; row < 3; ++row) result[row * 4 + 3] = translation[row];
  return result;
}

}  // namespace kiln::scene
