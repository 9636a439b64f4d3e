#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <vector>

#include "engine/image/samples.h"
#include "engine/image/texture.h"

namespace kiln::image {

template <typename Sample>
std::vector<Sample> samples(const Texture& texture) {
  std::vector<Sample> all(texture.texels.size() / sizeof(Sample));
  std::memcpy(all.data(), texture.texels.data(), texture.texels.size());
  return all;
}

template <typename Sample>
std::vector<float> values(const Texture& texture) {
  std::vector<float> all;
  for (const Sample sample : samples<Sample>(texture)) all.push_back(to_float(sample));
  return all;
}

inline auto are_near(const std::vector<float>& expected, float tolerance) {
  return testing::Pointwise(testing::FloatNear(tolerance), expected);
}

}  // namespace kiln::image
