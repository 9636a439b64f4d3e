#pragma once

#include "kernel/data/launch.h"
#include "kernel/nodes/all.h"

namespace kiln::kernel {

KERNEL_FN uint32_t read_operand(uint32_t word, const uint32_t* stack) {
  return word - kSlotTag < kShaderStackSize ? stack[word - kSlotTag] : word;
}

// What both tiers call.
template <auto kFunction>
KERNEL_FN auto call_on_words(const WordArray<Signature<decltype(kFunction)>::kInWords>& in,
                             const ShadingPoint& point, Closures& closures) {
  return bit_cast<WordArray<Signature<decltype(kFunction)>::kOutWords>>(
      call_node<kFunction>(bit_cast<InputsOf<kFunction>>(in), point, closures));
}

KERNEL_FN uint32_t code_word(const CodeBlock* code, uint32_t index) {
  return load(code + index / 4).words[index % 4];
}

KERNEL_OUTLINED WordArray<4> read_operands(const CodeBlock* code, const uint32_t* stack) {
  const CodeBlock block = load(code);
  WordArray<4> values;
  KERNEL_UNROLL
  for (uint32_t i = 0; i < 4; ++i) values.at[i] = read_operand(block.words[i], stack);
  return values;
}

// Runs one instruction, and returns its length in blocks. Reading operands is a sixth of the
// interpreter's code, so long and rare operations share a function for it.
template <auto kFunction, bool kMayCall>
KERNEL_FN uint32_t execute(const CodeBlock& first, const CodeBlock* code, uint32_t* stack,
                           const ShadingPoint& point, Closures& closures) {
  using Shape = Signature<decltype(kFunction)>;
  constexpr uint32_t kFirstOutput = 1 + Shape::kInWords;
  constexpr uint32_t kEnd = kFirstOutput + Shape::kOutWords;
  constexpr bool kCalls = kMayCall && Shape::kInWords >= 12;

  WordArray<Shape::kInWords> in;
  CodeBlock block = first;
  WordArray<4> values = {};
  KERNEL_UNROLL
  for (uint32_t i = 1; i < kFirstOutput; ++i) {
    if constexpr (kCalls) {
      if (i == 1 || i % 4 == 0) values = read_operands(code + i / 4, stack);
      in.at[i - 1] = values.at[i % 4];
    } else {
      if (i % 4 == 0) block = load(code + i / 4);
      in.at[i - 1] = read_operand(block.words[i % 4], stack);
    }
  }
  const auto out = call_on_words<kFunction>(in, point, closures);
  KERNEL_UNROLL
  for (uint32_t i = kFirstOutput; i < kEnd; ++i) {
    if (i >= 4 && (i == kFirstOutput || i % 4 == 0)) block = load(code + i / 4);
    const uint32_t slot = i < 4 ? first.words[i % 4] : block.words[i % 4];
    if (slot != kUnusedOutput) stack[slot] = out.at[i - kFirstOutput];
  }
  return (kEnd + 3) / 4;
}

// Returns 0 for an operation that this kernel lacks.
template <auto kFunction, Opcode kOpcode, Repertoire kRepertoire>
KERNEL_FN uint32_t execute_if_known(const CodeBlock& first, const CodeBlock* code, uint32_t* stack,
                                    const ShadingPoint& point, Closures& closures) {
  if constexpr (repertoire_of(kOpcode) <= kRepertoire) {
    constexpr bool kIsRare = repertoire_of(kOpcode) == Repertoire::Full;
    return execute<kFunction, kIsRare>(first, code, stack, point, closures);
  } else if constexpr (kRepertoire == Repertoire::Usual && kHasStandIn<kFunction>) {
    return execute<&call_stand_in<kFunction>, false>(first, code, stack, point, closures);
  } else {
    return 0;
  }
}

template <Repertoire kRepertoire>
KERNEL_FN void run_program(uint32_t start, const ShadingPoint& point, Closures& closures,
                           Counters* counters) {
  uint32_t stack[kShaderStackSize];
  const CodeBlock* code = point.scene.code + start;
  for (uint32_t step = 0; step < kMaxInstructions; ++step) {
    const CodeBlock first = load(code);
    switch (first.words[0]) {
      case kOpSkipIfZero: code += as_float(stack[first.words[1]]) == 0 ? first.words[2] : 1; break;
#define OPERATION(function)                                                                       \
  case uint32_t(Opcode::function):                                                                \
    code += execute_if_known<&function, Opcode::function, kRepertoire>(first, code, stack, point, \
                                                                       closures);                 \
    break;
#include "kernel/nodes/operations.def"
      default: return;
    }
  }
  atomic_or(&counters->faults, kInstructionLimit);
}

}  // namespace kiln::kernel
