#pragma once

#include <gmock/gmock.h>

#include <array>
#include <string>

namespace kiln::test {

using Rgb = std::array<float, 3>;

// One node, compiled and interpreted as in a render of the world.
struct Node {
  std::string type;             // Without "ShaderNode", unless it starts with "Function".
  std::string properties = {};  // The members of a JSON object; ' may stand for ".
  std::string inputs = {};      // The same, from identifiers to numbers and triples.
  uint32_t version = 503;

  // Fails the test if the node reports anything. A number fills all three channels.
  Rgb operator[](const std::string& output) const;
  std::string reports(const std::string& output) const;
};

inline auto is_near(const Rgb& expected, float tolerance = 1e-4f) {
  return testing::Pointwise(testing::FloatNear(tolerance), expected);
}

inline auto is_near(float expected, float tolerance = 1e-4f) {
  return is_near({expected, expected, expected}, tolerance);
}

}  // namespace kiln::test
