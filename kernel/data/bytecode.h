#pragma once

// An instruction is, padded to whole CodeBlocks:
//
//   a header                 its opcode, and how many blocks it takes up to its last input
//   a word of output slots   a byte for each of the first four words of its node's outputs
//   its inputs               each a value, or a tagged slot
//   more output slots        where it has more than four

#include "kernel/base/platform.h"

namespace kiln::kernel {

struct alignas(16) CodeBlock {
  uint32_t words[4];
};

// The block before a program holds the number of its topology, by which generated code is chosen.
KERNEL_FN uint32_t topology_of(const CodeBlock* program) { return load(program[-1].words); }

constexpr uint32_t kSlotTag = 0x7FA50000;  // A NaN that arithmetic never makes.
constexpr uint32_t kShaderStackSize = 192;
constexpr uint32_t kUnusedOutput = 255;
constexpr uint32_t kMaxInstructions = 1 << 16;
constexpr uint32_t kFirstInput = 2;

// These are whole headers too.
enum ControlOpcode : uint32_t {
  kOpEnd,
  kOpSkipIfZero,  // Then a slot, and how many blocks to skip.
  kFirstNodeOpcode,
};

constexpr uint32_t input_blocks(uint32_t inputs) { return (kFirstInput + inputs + 3) / 4; }
constexpr uint32_t header_of(uint32_t opcode, uint32_t inputs) {
  return opcode | input_blocks(inputs) << 16;
}
constexpr uint32_t opcode_in(uint32_t header) { return header & 0xFFFF; }
constexpr uint32_t input_blocks_in(uint32_t header) { return header >> 16; }

// The word of an instruction that holds this output's slot, and the slot in that word.
constexpr uint32_t slot_word(uint32_t inputs, uint32_t output) {
  return output < 4 ? 1 : kFirstInput + inputs + output / 4 - 1;
}
constexpr uint32_t output_slot(uint32_t word, uint32_t output) {
  return word >> output % 4 * 8 & 255;
}

constexpr uint32_t instruction_blocks(uint32_t inputs, uint32_t outputs) {
  return input_blocks(inputs + (outputs - 1) / 4);
}

}  // namespace kiln::kernel
