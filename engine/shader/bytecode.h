#pragma once

#include <cstdint>
#include <vector>

#include "engine/shader/ir.h"

namespace kiln::shader {

// Bytecode with kValueInCode in place of each value and resource: its operations, links and
// choices.
using Shape = std::vector<uint32_t>;
constexpr uint32_t kValueInCode = 0x7FA4FFFF;

struct Bytecode {
  struct Reference {
    size_t place;
    Word resource;
  };
  std::vector<uint32_t> words;  // Whole kernel::CodeBlocks.
  std::vector<Reference> references;
  Shape shape;
  kernel::ShadingVariant variant = {};  // The smallest that has its operations.
};

// The instructions with any of these effects, and all that they read. Throws Error past the
// interpreter's limits.
Bytecode assemble(const std::vector<Instruction>& instructions, uint32_t effects);

}  // namespace kiln::shader
