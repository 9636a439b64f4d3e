#include "engine/shader/volume_summary.h"

#include <algorithm>

#include "kernel/nodes/all.h"

namespace kiln::shader {

using kernel::Opcode;

bool volume_varies(const std::vector<Instruction>& instructions) {
  std::vector<bool> varies;
  for (const Instruction& instruction : instructions) {
    const Opcode opcode = instruction.opcode;
    const bool reads_point = operation(opcode).run == nullptr && opcode != Opcode::path_flag &&
                             opcode != Opcode::path_depths && opcode != Opcode::object_info &&
                             opcode != Opcode::times_grid;
    varies.push_back(reads_point || std::ranges::any_of(instruction.inputs, [&](const Word& word) {
                       return word.kind == Word::Kind::Output && varies[word.instruction];
                     }));
    if (instruction.effects == kFills && varies.back()) return true;
  }
  return false;
}

std::optional<kernel::Material::Fill> constant_fill(const std::vector<Instruction>& instructions) {
  kernel::Medium medium;
  kernel::Closures closures;
  closures.medium = &medium;
  if (std::ranges::count(instructions, kFills, &Instruction::effects) == 0)
    return kernel::Material::Fill{};
  std::vector<Words> outputs;  // Empty where they are not constant.
  for (Instruction instruction : instructions) {
    for (Word& word : instruction.inputs) {
      if (word.kind == Word::Kind::Output && !outputs[word.instruction].empty())
        word = outputs[word.instruction][word.bits];
    }
    Words& own = outputs.emplace_back();
    if (instruction.opcode == Opcode::times_grid) {
      own = slice(instruction.inputs, offsetof(kernel::GridFactorIn, value) / 4, 3);
    } else if (instruction.effects == kFills && !instruction.is_constant()) {
      return std::nullopt;
    } else if (instruction.is_constant() && (instruction.effects & ~kFills) == 0) {
      for (const uint32_t bits : instruction.run(closures)) own.push_back(Word::of_bits(bits));
    }
  }
  if (medium.phase_count > 1) return std::nullopt;
  const kernel::Phase& phase = medium.phase;
  return {{.extinction = medium.extinction,
           .scattering = medium.scattering,
           .emission = closures.emission,
           .phase = {phase.g, phase.alpha},
           .is_fournier_forand = phase.is_fournier_forand}};
}

}  // namespace kiln::shader
