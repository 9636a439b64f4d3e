#include "engine/shader/cutout.h"

#include <algorithm>
#include <cstddef>

#include "kernel/nodes/all.h"

namespace kiln::shader {
namespace {

using kernel::Opcode;

// The instruction that makes `word`, if that is this output of this operation.
const Instruction* maker(const Ir& ir, Word word, Opcode opcode, size_t byte_offset) {
  if (word.kind != Word::Kind::Output || word.bits != byte_offset / 4) return nullptr;
  const Instruction& instruction = ir.instructions()[word.instruction];
  return instruction.opcode == opcode ? &instruction : nullptr;
}

bool all_equal(const Words& words, size_t first, size_t count, float value) {
  return std::ranges::all_of(slice(words, first, count),
                             [&](Word word) { return word.equals(value); });
}

std::optional<Word> opacity_of(const Ir& ir, const Instruction& clear) {
  if (clear.opcode == Opcode::alpha_layer)
    return all_equal(clear.inputs, 0, 3, 1) ? std::optional(clear.inputs[3]) : std::nullopt;
  const Instruction* mix =
      maker(ir, clear.inputs[0], Opcode::mix_weights, offsetof(kernel::MixWeightsOut, first));
  if (mix == nullptr || !mix->inputs[0].equals(1) || !all_equal(clear.inputs, 3, 3, 1))
    return std::nullopt;
  return mix->inputs[1];
}

}  // namespace

std::optional<Cutout> find_cutout(const Ir& ir) {
  const std::vector<Instruction>& instructions = ir.instructions();
  if (std::ranges::count(instructions, kTransmits, &Instruction::effects) != 1) return std::nullopt;
  const auto opacity =
      opacity_of(ir, *std::ranges::find(instructions, kTransmits, &Instruction::effects));
  if (!opacity) return std::nullopt;

  const Instruction* image =
      maker(ir, *opacity, Opcode::image_texture, offsetof(kernel::ColorAlphaOut, alpha));
  if (image == nullptr || image->inputs[offsetof(kernel::ImageIn, interpolation) / 4].bits !=
                              uint32_t(kernel::ImageInterpolation::Linear)) {
    return std::nullopt;
  }
  const Instruction* uv = maker(ir, image->inputs[0], Opcode::point_attribute, 0);
  if (uv == nullptr || uv != maker(ir, image->inputs[1], Opcode::point_attribute, sizeof(float)))
    return std::nullopt;
  const uint32_t attribute = uv->inputs[offsetof(kernel::AttributeIn, attribute) / 4].bits;
  if (!all_equal(uv->inputs, 0, sizeof(kernel::Offset) / 4, 0) ||
      ir.resources().attributes[attribute].kind == AttributeKind::Generated) {
    return std::nullopt;
  }
  return Cutout{image->inputs[offsetof(kernel::ImageIn, image) / 4].bits, attribute,
                image->inputs[offsetof(kernel::ImageIn, extension) / 4].bits};
}

}  // namespace kiln::shader
