#include "engine/shader/working_space.h"

#include <algorithm>
#include <bit>

#include "engine/scene/matrix.h"
#include "kernel/nodes/spectrum.h"

namespace kiln::shader {
namespace {

using Rows = std::array<float, 9>;

std::optional<Rows> from_xyz(const Graph& graph) {
  const auto found = graph.back().properties.find(kWorkingSpace);
  if (found == graph.back().properties.end()) return std::nullopt;
  Rows rows;
  std::copy_n(found->second.numbers.begin(), rows.size(), rows.begin());
  return rows;
}

}  // namespace

Words working_space_of(const Graph& graph) {
  return constant_words(from_xyz(graph).value_or(std::bit_cast<Rows>(kernel::rec709())));
}

Words luminances_of(const Graph& graph) {
  const std::optional<Rows> rows = from_xyz(graph);
  if (!rows) return constant_words(std::bit_cast<scene::Vec3>(kernel::rec709_luminances()));
  scene::Matrix matrix = {};
  for (size_t i = 0; i < rows->size(); ++i) matrix[i / 3 * 4 + i % 3] = (*rows)[i];
  const scene::Matrix to_xyz = scene::inverse(matrix).value_or(scene::kIdentity);
  return constant_words(std::span(to_xyz).subspan(4, 3));
}

}  // namespace kiln::shader
