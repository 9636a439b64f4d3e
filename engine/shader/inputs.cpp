#include "engine/shader/inputs.h"

#include <algorithm>

#include "engine/scene/matrix.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {

using kernel::Opcode;

namespace {

scene::Vec3 vector_property(const NodeReader& node, std::string_view name, float fallback) {
  const std::vector<float>& numbers = node.property(name).numbers;
  if (numbers.size() < 3) return {fallback, fallback, fallback};
  return {numbers[0], numbers[1], numbers[2]};
}

// Picks the axis that each coordinate comes from.
scene::Matrix axis_mapping(NodeReader& node) {
  scene::Matrix matrix = {};
  const char* const names[] = {"texture_mapping.mapping_x", "texture_mapping.mapping_y",
                               "texture_mapping.mapping_z"};
  for (uint32_t row = 0; row < 3; ++row) {
    const uint32_t axis = node.has(names[row]) ? node.menu(names[row], "X, Y, Z, NONE") : row;
    if (axis < 3) matrix[row * 4 + axis] = 1;
  }
  return matrix;
}

}  // namespace

Words bump_filter_width_of(NodeReader& node) {
  return node.input("Filter Width", 1,
                    node.version().has(Behaviour::NarrowBumpFilter) ? 0.1f : 1.0f);
}

Words read_for_bump(NodeReader& node, std::string_view id, size_t width) {
  const Words offsets = node.ir().call(Opcode::bump_offsets, bump_filter_width_of(node));
  const size_t half = offsets.size() / 2;
  return join({node.at_offset(Words(half)).input(id, width),
               node.at_offset(slice(offsets, 0, half)).input(id, width),
               node.at_offset(slice(offsets, half, half)).input(id, width)});
}

Words bump_heights_of(NodeReader& node) { return read_for_bump(node, "Height", 1); }

Words uv_tangents_of(NodeReader& node) {
  const Words inputs = join({node.offset(), node.attribute(AttributeKind::Tangent, "uv_map")});
  return slice(node.ir().call(Opcode::point_attribute, inputs), 0, 3);
}

Words normal_map_tangents_of(NodeReader& node) {
  const bool needed = node.menu("space", menu_items(kernel::NormalSpace{})) == 0;
  const bool on_original = node.version().has(Behaviour::NormalMapAlwaysUndisplaced) ||
                           node.property("base").text == "ORIGINAL";
  if (needed && on_original && node.has_moved_normals() && node.is_used("Normal"))
    node.report("its base is the displaced surface, not the original one");
  return needed ? node.attribute(AttributeKind::Tangent, "uv_map") : Words(1);
}

Words image_coordinates_of(NodeReader& node, Implicit fallback) {
  Words vector = node.texture_vector(fallback);
  const std::string& projection = node.property("projection").text;
  if (fallback == Implicit::Uv && projection != "SPHERE" && projection != "TUBE") return vector;
  vector.push_back(Word::of_bits(node.menu("projection", menu_items(kernel::ImageProjection{}))));
  return node.ir().call(Opcode::project_image, vector);
}

Words tile_at(NodeReader& node, const Words& vector) {
  constexpr int kFirstTile = 1001;
  constexpr int kRows = 100;
  const Word missing = node.ir().image(scene::kNoId);
  Words found = join({vector, {missing}});
  for (int row = 0; row < kRows; ++row) {
    Words tiles;
    for (int column = 0; column < kernel::kTilesInRow; ++column) {
      const int number = kFirstTile + row * kernel::kTilesInRow + column;
      tiles.push_back(node.ir().image(node.property("tiles." + std::to_string(number)).id));
    }
    if (std::ranges::count(tiles, missing) == kernel::kTilesInRow) continue;
    found = node.ir().call(Opcode::pick_tile,
                           join({vector, {found[3], Word::of(static_cast<float>(row))}, tiles}));
  }
  return found;
}

Words through_texture_mapping(NodeReader& node, const Words& vector) {
  enum Type { kPoint, kTexture, kVector, kNormal };
  const uint32_t type = node.menu("texture_mapping.vector_type", "POINT, TEXTURE, VECTOR, NORMAL");
  scene::Vec3 scale = vector_property(node, "texture_mapping.scale", 1);
  for (float& factor : scale) {
    if ((type == kTexture || type == kNormal) && fabsf(factor) < 1e-5f)
      factor = copysignf(1e-5f, factor);
    if (type == kNormal) factor = 1 / factor;
  }
  const scene::Vec3 translation =
      type < kVector ? vector_property(node, "texture_mapping.translation", 0) : scene::Vec3{};
  scene::Matrix matrix =
      scene::compose(translation, vector_property(node, "texture_mapping.rotation", 0), scale);
  if (type == kTexture) matrix = scene::inverse(matrix).value_or(scene::kIdentity);
  const Words moved =
      node.ir().call(Opcode::apply_transform,
                     join({vector, constant_words(scene::multiply(matrix, axis_mapping(node)))}));
  // Cycles does not apply the mapping's minimum and maximum.
  if (type != kNormal) return moved;
  return node.ir().call(Opcode::normalize_vector, moved);
}

Words curve_extension_of(NodeReader& node, const Words& inputs) {
  const bool extrapolate = node.number("mapping.extrapolate") != 0;
  const auto is_outside = [&](Word word) {
    return word.value() < node.number("mapping.min") || word.value() > node.number("mapping.max");
  };
  if (extrapolate && node.version().has(Behaviour::CurvesClipConstants) &&
      std::ranges::all_of(inputs, &Word::is_constant) &&
      std::ranges::any_of(slice(inputs, 0, 3), is_outside)) {
    node.report("Blender may clip a constant input that lies outside the curve; Kiln extrapolates");
  }
  return {Word::of_bits(extrapolate ? 1 : 0)};
}

Words ramp_table_of(NodeReader& node) {
  constexpr size_t kStop = 5;  // Its position and its colour.
  constexpr int kSteps = 256;
  const std::vector<float>& stops = node.property("color_ramp.stops").numbers;
  const size_t count = stops.size() / kStop;
  if (count == 0) return node.table(node.property("color_ramp.table").numbers);

  std::vector<float> table;
  for (int step = 0; step <= kSteps; ++step) {
    const float at = float(step) / kSteps;
    size_t passed = 0;
    while (passed < count && stops[passed * kStop] <= at) ++passed;
    const float* left = &stops[(std::max<size_t>(passed, 1) - 1) * kStop];
    const float* right = &stops[std::min(passed, count - 1) * kStop];
    const float share = left[0] < right[0] ? (right[0] - at) / (right[0] - left[0]) : 0;
    for (size_t i = 1; i < kStop; ++i) table.push_back((1 - share) * right[i] + share * left[i]);
  }
  return node.table(std::move(table));
}

Words inverse_of(NodeReader& node, std::string_view matrix_property) {
  scene::Matrix matrix = scene::kIdentity;
  const std::vector<float>& numbers = node.property(matrix_property).numbers;
  if (numbers.size() == matrix.size()) std::ranges::copy(numbers, matrix.begin());
  return constant_words(scene::inverse(matrix).value_or(scene::Matrix{}));
}

}  // namespace kiln::shader
