#include "engine/prepare/property_store.h"

#include <algorithm>

namespace kiln {
namespace {

void append_values(const scene::Attribute& attribute, std::vector<kernel::float4>& values) {
  const size_t width = attribute.components;
  for (size_t i = 0; i < attribute.values.size(); i += width) {
    const float first = attribute.values[i];
    std::array<float, 4> value = {first, first, width == 1 ? first : 0, 1};
    std::copy_n(&attribute.values[i], width, value.begin());
    values.push_back(kernel::bit_cast<kernel::float4>(value));
  }
}

}  // namespace

Properties PropertyStore::make(const Inputs& in, const std::stop_token& /*stop*/) {
  const std::vector<shader::AttributeKey>& keys = in.keys;
  std::vector<kernel::float4> values(1);  // Zero, for those that are missing.
  std::vector<kernel::Property> table;
  // Each row starts as the world's.
  std::vector<kernel::Property> inherited(keys.size());
  const auto add_row = [&](const std::vector<scene::Attribute>& attributes,
                           uint32_t first_instance) {
    table.insert(table.end(), inherited.begin(), inherited.end());
    for (const scene::Attribute& attribute : attributes) {
      const auto key = std::ranges::find(
          keys, shader::AttributeKey{shader::AttributeKind::Named, attribute.name});
      if (key == keys.end()) continue;
      const uint32_t step = attribute.domain == scene::Domain::Instance ? 1 : 0;
      // The kernel adds the instance's number, and the sum wraps around.
      table.end()[key - keys.end()] = {uint32_t(values.size()) - step * first_instance, step};
      append_values(attribute, values);
    }
  };
  add_row(in.of_world, 0);
  inherited = table;
  for (const geometry::PlacedObject& placed : in.instances->placed)
    add_row(placed.object->attributes, placed.first_instance);
  return {table_.upload(table), values_.upload(values)};
}

}  // namespace kiln
