#include "engine/shader/ir.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernel/nodes/all.h"

namespace kiln::shader {
namespace {

template <auto kFunction>
constexpr Operation describe(const char* name, kernel::ShadingVariant variant) {
  using Shape = kernel::Signature<decltype(kFunction)>;
  Operation described = {.name = name,
                         .input_words = Shape::kInWords,
                         .output_words = Shape::kOutWords,
                         .variant = variant,
                         .run = nullptr};
  if constexpr (kernel::IsPure<kFunction> || kernel::IsPureEffect<kFunction>) {
    described.run = [](const uint32_t* inputs, uint32_t* outputs,
                       [[maybe_unused]] kernel::Closures& closures) {
      typename Shape::In in;
      typename Shape::Out out;
      std::memcpy(static_cast<void*>(&in), inputs, sizeof in);
      if constexpr (kernel::IsPure<kFunction>) {
        out = kFunction(in);
      } else {
        out = kFunction(in, closures);
      }
      std::memcpy(outputs, &out, sizeof out);
    };
  }
  return described;
}

constexpr Operation kOperations[] = {
#define OPERATION(function, variant) \
  describe<&kernel::function>(#function, kernel::ShadingVariant::variant),
#include "kernel/nodes/operations.def"
};

template <typename T>
Word intern(Word::Kind kind, std::vector<T>& list, const T& item) {
  const auto index = static_cast<uint32_t>(std::ranges::find(list, item) - list.begin());
  if (index == list.size()) list.push_back(item);
  return {kind, index, 0};
}

}  // namespace

Word Word::of(float value) { return {Kind::Constant, std::bit_cast<uint32_t>(value), 0}; }
float Word::value() const { return std::bit_cast<float>(bits); }

Words constant_words(std::span<const float> values) {
  Words words;
  for (const float value : values) words.push_back(Word::of(value));
  return words;
}

Words join(std::initializer_list<Words> parts) {
  Words words;
  for (const Words& part : parts) words.insert(words.end(), part.begin(), part.end());
  return words;
}

Words slice(const Words& words, size_t first, size_t count) {
  const std::span<const Word> part = std::span(words).subspan(first, count);
  return {part.begin(), part.end()};
}

AttributeKey key_for_name(const std::string& name, BlenderVersion version) {
  const std::string stored_as = version.has(Behaviour::StoredAttributesFirst) ? name : "";
  if (name == "generated") return {AttributeKind::Generated, "", name};
  if (name == "uv") return {AttributeKind::Uv, "", stored_as};
  if (name == "vertex_color") return {AttributeKind::Color, "", stored_as};
  const size_t dot = name.rfind('.');
  const std::string map = dot == std::string::npos ? "" : name.substr(0, dot);
  std::string_view last = std::string_view(name).substr(dot + 1);
  if (version.has(Behaviour::UndisplacedTangentAttributes) && last.starts_with("undisplaced_"))
    last.remove_prefix(12);
  if (dot != 0 && last == "tangent")
    return {AttributeKind::Tangent, map, dot == std::string::npos ? stored_as : name};
  if (dot != 0 && last == "tangent_sign" && version.has(Behaviour::TangentSignAttribute))
    return {AttributeKind::TangentSign, map, name};
  return {AttributeKind::Named, name};
}

const Operation& operation(kernel::Opcode opcode) {
  return kOperations[static_cast<uint32_t>(opcode) - kernel::kFirstNodeOpcode];
}

bool Instruction::is_constant() const {
  return operation(opcode).run != nullptr && std::ranges::all_of(inputs, &Word::is_constant);
}

std::vector<uint32_t> Instruction::run(kernel::Closures& closures) const {
  std::vector<uint32_t> in;
  for (const Word& word : inputs) in.push_back(word.bits);
  std::vector<uint32_t> out(operation(opcode).output_words);
  operation(opcode).run(in.data(), out.data(), closures);
  return out;
}

Words Ir::call(kernel::Opcode opcode, Words inputs, uint32_t effects, Word guard) {
  inputs.resize(operation(opcode).input_words);
  const Instruction instruction = {opcode, std::move(inputs), effects, guard};
  Words outputs;
  if (instruction.is_constant()) {
    kernel::Closures ignored;
    for (const uint32_t bits : instruction.run(ignored))
      outputs.push_back({Word::Kind::Constant, bits, 0});
    if (effects != 0) instructions_.push_back(instruction);
    return outputs;
  }
  auto index = static_cast<uint32_t>(instructions_.size());
  if (effects == 0) index = made_.try_emplace({opcode, instruction.inputs}, index).first->second;
  if (index == instructions_.size()) instructions_.push_back(instruction);
  for (uint32_t i = 0; i < operation(opcode).output_words; ++i)
    outputs.push_back({Word::Kind::Output, i, index});
  return outputs;
}

Word Ir::image(scene::Id id) { return intern(Word::Kind::Image, resources_.images, id); }

Word Ir::attribute(const AttributeKey& key) {
  return intern(Word::Kind::Attribute, resources_.attributes, key);
}

Word Ir::table(const std::vector<float>& entries) {
  return intern(Word::Kind::Table, resources_.tables, entries);
}

}  // namespace kiln::shader
