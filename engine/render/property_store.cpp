#include "engine/render/property_store.h"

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

bool have_equal_attributes(const scene::World& a, const scene::World& b) {
  return std::ranges::equal(a.attributes, b.attributes, [](const auto& first, const auto& second) {
    return first.name == second.name && std::ranges::equal(first.values, second.values);
  });
}

void PropertyStore::update(const scene::World& world, const geometry::InstanceTable& instances,
                           std::span<const shader::AttributeKey> keys, kernel::SceneView& view) {
  // Nodes ask for them only by names that start with a dot.
  if (std::ranges::none_of(keys, [](const auto& key) { return key.name.starts_with('.'); })) return;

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
  add_row(world.attributes, 0);
  inherited = table;
  for (const geometry::PlacedObject& placed : instances.placed)
    add_row(placed.object->attributes, placed.first_instance);
  view.properties = table_.upload(table);
  view.property_values = values_.upload(values);
}

}  // namespace kiln
