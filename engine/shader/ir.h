#pragma once

// The form between a graph and code: calls of node functions on single 32-bit words. Splitting and
// joining vectors is therefore free, and equal calls are made once.

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/scene/items.h"
#include "kernel/data/behaviours.h"

namespace kiln::kernel {
enum class Opcode : unsigned;
enum class ShadingVariant : unsigned;
struct Closures;
}  // namespace kiln::kernel

namespace kiln::shader {

struct Word {
  // A choice is a constant menu, switch or count, which generated code builds in. The last three
  // index the material's Resources, and get their value when the scene is linked.
  enum class Kind : uint8_t { Constant, Choice, Output, Image, Attribute, Table };
  Kind kind = Kind::Constant;
  uint32_t bits = 0;  // For an output, its place among the instruction's outputs.
  uint32_t instruction = 0;

  static Word of(float value);
  static Word of_bits(uint32_t bits) { return {Kind::Choice, bits, 0}; }
  bool is_constant() const { return kind == Kind::Constant || kind == Kind::Choice; }
  bool equals(float expected) const { return is_constant() && value() == expected; }
  float value() const;
  auto operator<=>(const Word&) const = default;
};

using Words = std::vector<Word>;

Words constant_words(std::span<const float> values);
Words join(std::initializer_list<Words> parts);
Words slice(const Words& words, size_t first, size_t count);

enum Effect : uint32_t { kScatters = 1, kTransmits = 2, kEmits = 4, kFills = 8, kWritesAov = 16 };

struct Operation {
  const char* name;
  uint32_t input_words;
  uint32_t output_words;
  kernel::ShadingVariant variant;
  // Runs it on the host. Null when it reads the shading point.
  void (*run)(const uint32_t* inputs, uint32_t* outputs, kernel::Closures& closures);
};

const Operation& operation(kernel::Opcode opcode);

struct Instruction {
  kernel::Opcode opcode;
  Words inputs;
  uint32_t effects = 0;
  Word guard;  // With effects: the weight of its shader node, which is skipped where that is 0.

  bool is_constant() const;
  std::vector<uint32_t> run(kernel::Closures& closures) const;
};

enum class AttributeKind : uint8_t { Named, Uv, Color, Generated, Tangent, TangentSign };

// With an empty name, the mesh's default of that kind. Tangents are named by their UV map.
struct AttributeKey {
  AttributeKind kind;
  std::string name;
  std::string stored_as = {};  // An attribute of this name takes its place.
  auto operator<=>(const AttributeKey&) const = default;
};

// The attribute that holds where a vertex was before true displacement.
constexpr const char* kUndisplaced = "undisplaced";

// What the Attribute node reads for a name.
AttributeKey key_for_name(const std::string& name, BlenderVersion version);

// The disc of a Sky texture, which the world's sampling aims at.
struct SkySun {
  scene::Vec3 direction;
  float radius;
  float irradiance;  // Roughly: the mean of its X, Y and Z times the square of its diameter.
};

struct Resources {
  std::vector<scene::Id> images;
  std::vector<AttributeKey> attributes;
  std::vector<std::vector<float>> tables;  // Four floats an entry.
  std::optional<SkySun> sun;
  bool reads_other_objects = false;  // Any mesh may need its attributes.
};

class Ir {
 public:
  // Returns its outputs, as constants where it can be folded. Missing inputs are zero.
  Words call(kernel::Opcode opcode, Words inputs, uint32_t effects = 0, Word guard = Word::of(1));

  Word image(scene::Id id);
  Word attribute(const AttributeKey& key);
  Word table(const std::vector<float>& entries);
  void read_other_objects() { resources_.reads_other_objects = true; }
  void set_sun(const SkySun& sun) { resources_.sun = sun; }

  // An instruction comes after those it reads.
  const std::vector<Instruction>& instructions() const { return instructions_; }
  const Resources& resources() const { return resources_; }

 private:
  std::vector<Instruction> instructions_;
  std::map<std::pair<kernel::Opcode, Words>, uint32_t> made_;
  Resources resources_;
};

}  // namespace kiln::shader
