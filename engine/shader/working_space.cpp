#include "engine/shader/working_space.h"

#include <algorithm>
#include <bit>

#include "engine/scene/matrix.h"
#include "kernel/nodes/spectrum.h"

namespace kiln::shader {

std::optional<RgbRows> from_xyz(const Graph& graph) {
  if (graph.empty()) return std::nullopt;
  const auto found = graph.back().properties.find(kWorkingSpace);
  if (found == graph.back().properties.end()) return std::nullopt;
  RgbRows rows;
  std::copy_n(found->second.numbers.begin(), rows.size(), rows.begin());
  return rows;
}

Words working_space_of(const Graph& graph) {
  return constant_words(from_xyz(graph).value_or(std::bit_cast<RgbRows>(kernel::rec709())));
}

Words from_rec709_of(const Graph& graph) {
  using kernel::float3;
  const kernel::RgbSpace rec709 = kernel::rec709();
  const auto [red, green, blue] = std::bit_cast<std::array<float3, 3>>(rec709);
  auto rows = std::bit_cast<std::array<float3, 3>>(
      from_xyz(graph).value_or(std::bit_cast<RgbRows>(rec709)));
  for (float3& row : rows) {
    row = float3{dot(row, cross(green, blue)), dot(row, cross(blue, red)),
                 dot(row, cross(red, green))} /
          dot(red, cross(green, blue));
  }
  return constant_words(std::bit_cast<RgbRows>(rows));
}

Words luminances_of(const Graph& graph) {
  const std::optional<RgbRows> rows = from_xyz(graph);
  if (!rows) return constant_words(std::bit_cast<scene::Vec3>(kernel::rec709_luminances()));
  scene::Matrix matrix = {};
  for (size_t i = 0; i < rows->size(); ++i) matrix[i / 3 * 4 + i % 3] = (*rows)[i];
  const scene::Matrix to_xyz = scene::inverse(matrix).value_or(scene::kIdentity);
  return constant_words(std::span(to_xyz).subspan(4, 3));
}

}  // namespace kiln::shader
