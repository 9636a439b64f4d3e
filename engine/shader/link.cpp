#include "engine/shader/link.h"

#include <map>

namespace kiln::shader {
namespace {

template <typename T>
class Numbering {
 public:
  explicit Numbering(std::vector<T>& list) : list_(list) {}

  uint32_t operator()(const T& item) {
    const auto [known, is_new] = numbers_.try_emplace(item, list_.size());
    if (is_new) list_.push_back(item);
    return known->second;
  }

 private:
  std::vector<T>& list_;
  std::map<T, uint32_t> numbers_;
};

}  // namespace

LinkedMaterials link(std::span<const CompiledMaterial* const> materials) {
  LinkedMaterials linked;

  Numbering image_index(linked.images);
  Numbering attribute_id(linked.attributes);
  Numbering topology_number(linked.topologies);
  Numbering surface_number(linked.surface_topologies);
  for (const AttributeKind kind :
       {AttributeKind::Uv, AttributeKind::Generated, AttributeKind::Color}) {
    attribute_id({kind, ""});
  }
  attribute_id(key_for_name("generated", 0));

  for (const CompiledMaterial* material : materials) {
    const Resources& resources = material->resources;
    std::vector<uint32_t> table_starts;
    for (const std::vector<float>& table : resources.tables) {
      table_starts.push_back(linked.tables.size() / 4);
      linked.tables.insert(linked.tables.end(), table.begin(), table.end());
    }
    const auto append = [&](const Bytecode& program) {
      linked.code.insert(linked.code.end(), {topology_number(program.shape), 0, 0, 0});
      const size_t start = linked.code.size();
      linked.code.insert(linked.code.end(), program.words.begin(), program.words.end());
      for (const auto& [place, word] : program.references) {
        uint32_t& operand = linked.code[start + place];
        if (word.kind == Word::Kind::Image) operand = image_index(resources.images[word.bits]);
        if (word.kind == Word::Kind::Attribute)
          operand = attribute_id(resources.attributes[word.bits]);
        if (word.kind == Word::Kind::Table) operand = table_starts[word.bits];
      }
      return static_cast<uint32_t>(start / 4);
    };
    kernel::Material record = material->record;
    record.programs.surface = append(material->surface);
    record.programs.shadow = append(material->shadow);
    record.programs.emission = append(material->emission);
    record.volume_program = append(material->volume);
    const bool is_plain = material->surface.variant == kernel::ShadingVariant::Plain;
    record.transparency.sort_key =
        surface_number(linked.topology_of(record.programs.surface)) % kernel::kKeysPerList +
        (is_plain ? 0 : kernel::kKeysPerList);
    if ((record.programs.flags & kernel::kCutout) != 0) {
      record.cutout.image = image_index(resources.images[record.cutout.image]);
      record.cutout.attribute = attribute_id(resources.attributes[record.cutout.attribute]);
    }
    linked.materials.push_back(record);
  }
  return linked;
}

}  // namespace kiln::shader
