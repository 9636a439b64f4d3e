#include "engine/geometry/splats.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/base/tasks.h"

namespace kiln::geometry {
namespace {

using kernel::Logarithmic;
using kernel::PackedRotation;

constexpr float kDefaultOpacity = 0.5f;

Logarithmic logarithmic(float value) {
  const float octaves = std::log2(value) - Logarithmic::kLowestOctave;
  return {uint16_t(std::clamp(octaves * Logarithmic::kStepsPerOctave + 0.5f, 0.0f, 65535.0f))};
}

// Its real part comes first.
PackedRotation packed(std::array<float, 4> quaternion) {
  const auto magnitude = [](float part) { return std::abs(part); };
  const auto most = std::ranges::max_element(quaternion, {}, magnitude);
  const float norm =
      std::hypot(std::hypot(quaternion[0], quaternion[1]), quaternion[2], quaternion[3]);
  const float scale = norm > 1e-30f ? std::copysign(PackedRotation::kSteps / norm, *most) : 0;
  uint32_t bits = uint32_t(most - quaternion.begin()) << 30, shift = 0;
  for (const float& part : quaternion) {
    if (&part == &*most) continue;
    bits |= uint32_t(part * scale + 511.5f) << shift;
    shift += 10;
  }
  return {bits};
}

uint32_t byte_of(float coefficient) {
  return uint32_t(std::lround(kernel::saturate((coefficient + 1) / 2) * 255));
}

}  // namespace

Splats::Splats(const Points& points)
    : points_(points),
      scales_(values_of("scale", 3)),
      rotations_(values_of("rotation", 4)),
      bases_(values_of("radiance:base", 4)) {}

const float* Splats::values_of(const std::string& name, uint32_t components) const {
  const auto found = std::ranges::find(points_.attributes, name, &scene::Attribute::name);
  const bool fits = found != points_.attributes.end() && found->domain == scene::Domain::Point &&
                    found->components == components;
  return fits ? found->values.data() : nullptr;
}

Splats::Splat Splats::operator[](size_t index) const {
  const float opacity = bases_ != nullptr ? bases_[4 * index + 3] : kDefaultOpacity;
  if (scales_ == nullptr || points_.radii[index] == 0 || !(opacity > kernel::kFaintestSplat))
    return {};
  std::array<float, 4> rotation = {1, 0, 0, 0};
  if (rotations_ != nullptr) std::copy_n(rotations_ + 4 * index, 4, rotation.begin());
  kernel::SplatShape shape = {{}, logarithmic(opacity), packed(rotation), 0};
  for (size_t axis = 0; axis < 3; ++axis) {
    if (scales_[3 * index + axis] == 0) return {};
    shape.scales[axis] = logarithmic(std::abs(scales_[3 * index + axis]));
  }
  return {shape,
          largest(shape.scale()) * std::sqrt(2 * std::log(opacity / kernel::kFaintestSplat))};
}

Bulk<kernel::SplatColor> Splats::colors() const {
  std::vector<const float*> terms;
  while (terms.size() < kernel::SplatColor::kHigherTerms) {
    const float* next = values_of("radiance:sh_" + std::to_string(terms.size()), 3);
    if (next == nullptr) break;
    terms.push_back(next);
  }
  Bulk<kernel::SplatColor> colors(points_.positions.size());
  parallel_for_each(colors.size(), 1 << 13, [&](size_t i) {
    kernel::SplatColor& color = colors[i] = {};
    if (bases_ != nullptr) color.base = {bases_[4 * i], bases_[4 * i + 1], bases_[4 * i + 2]};
    for (size_t term = 0; term < kernel::SplatColor::kHigherTerms; ++term) {
      for (size_t channel = 0; channel < 3; ++channel)
        color.higher[term] |= byte_of(term < terms.size() ? terms[term][3 * i + channel] : 0)
                              << 8 * channel;
    }
  });
  return colors;
}

}  // namespace kiln::geometry
