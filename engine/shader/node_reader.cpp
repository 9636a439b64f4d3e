#include <algorithm>

#include "engine/shader/inputs.h"
#include "engine/shader/lowering.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {

using kernel::Opcode;

NodeReader::NodeReader(Lowering& lowering, const Node& node, Words offset, bool differentiates)
    : lowering_(lowering),
      node_(node),
      offset_(std::move(offset)),
      differentiates_(differentiates) {}

Ir& NodeReader::ir() { return lowering_.ir; }
const Graph& NodeReader::graph() const { return lowering_.graph_; }
BlenderVersion NodeReader::version() const { return lowering_.version_; }
void NodeReader::report(const std::string& reason) { lowering_.report(node_, reason); }

Words NodeReader::input(std::string_view id, size_t width, float fallback) {
  const auto found = node_.inputs.find(id);
  if (found == node_.inputs.end()) return Words(width, Word::of(fallback));
  return lowering_.read(found->second, width, offset_, differentiates_);
}

Words NodeReader::input(std::string_view id, size_t width, Implicit fallback) {
  return is_linked(id) ? input(id, width) : implicit(fallback);
}

Words NodeReader::texture_vector(Implicit fallback) {
  const Words vector = input("Vector", 3, fallback);
  return has("texture_mapping") ? through_texture_mapping(*this, vector) : vector;
}

bool NodeReader::is_always(std::string_view id, float value) {
  return std::ranges::all_of(input(id, 3, value), [&](Word word) { return word.equals(value); });
}

bool NodeReader::is_linked(std::string_view id) const {
  const auto found = node_.inputs.find(id);
  return found != node_.inputs.end() && !found->second.unlinked;
}

const Property& NodeReader::property(std::string_view name) const {
  static const Property kUnset;
  const auto found = node_.properties.find(name);
  return found == node_.properties.end() ? kUnset : found->second;
}

float NodeReader::number(std::string_view name, float fallback) const {
  const std::vector<float>& numbers = property(name).numbers;
  return numbers.empty() ? fallback : numbers[0];
}

uint32_t NodeReader::menu(std::string_view name, std::string_view items) {
  const std::string& value = property(name).text;
  if (value.empty()) return 0;
  for (uint32_t index = 0; !items.empty(); ++index) {
    items.remove_prefix(items.find_first_not_of(", _"));
    const std::string_view item = items.substr(0, items.find(','));
    if (item == value) return index;
    items.remove_prefix(item.size());
  }
  report("its " + std::string(name) + " '" + value + "' is not supported yet");
  return 0;
}

Words NodeReader::attribute(AttributeKind kind, std::string_view name_property) {
  const std::string& name = property(name_property).text;
  const bool by_name = !name.empty() && kind != AttributeKind::Tangent;
  return {ir().attribute({by_name ? AttributeKind::Named : kind, name})};
}

Words NodeReader::table(std::vector<float> entries) {
  entries.resize(std::max<size_t>(entries.size() / 4, 1) * 4);
  return {ir().table(entries), Word::of_bits(entries.size() / 4)};
}

Words NodeReader::normal() {
  const Words& displaced = lowering_.displaced_normal_;
  return displaced.empty() ? ir().call(Opcode::point_normal, {}) : displaced;
}

bool NodeReader::reads_texture_cache() const {
  return !lowering_.is_in_volume_ && std::ranges::any_of(node_.properties, [&](const auto& entry) {
    return lowering_.cached_images_.contains(entry.second.id);
  });
}

bool NodeReader::has_moved_normals() const {
  return lowering_.displaces && lowering_.displaced_normal_.empty();
}

Words NodeReader::implicit(Implicit which) {
  if (which == Implicit::Normal) return normal();
  if (which == Implicit::Position) return ir().call(Opcode::point_position, offset_);
  if (which == Implicit::Tangent) {
    const Word z = Word::of_bits(static_cast<uint32_t>(kernel::TangentAxis::Z));
    return ir().call(Opcode::radial_tangent, join({implicit(Implicit::Generated), normal(), {z}}));
  }
  const AttributeKind kind = which == Implicit::Uv ? AttributeKind::Uv : AttributeKind::Generated;
  return slice(ir().call(Opcode::point_attribute, join({offset_, {ir().attribute({kind, ""})}})), 0,
               3);
}

}  // namespace kiln::shader
