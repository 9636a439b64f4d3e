#pragma once

#include <cstdint>
#include <vector>

#include "engine/shader/ir.h"

namespace kiln::shader {

struct Bytecode {
  struct Reference {
    size_t place;
    Word resource;
  };
  std::vector<uint32_t> words;  // Whole kernel::CodeBlocks.
  std::vector<Reference> references;
  uint64_t topology = 0;  // A hash that leaves out values and resources.
};

// The instructions with any of these effects, and all that they read. Throws Error past the
// interpreter's limits.
Bytecode assemble(const std::vector<Instruction>& instructions, uint32_t effects);

}  // namespace kiln::shader
