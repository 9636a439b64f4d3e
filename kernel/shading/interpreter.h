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

// Runs one instruction, and returns its length in blocks.
template <auto kFunction>
KERNEL_FN uint32_t execute(const CodeBlock& first, const CodeBlock* code, uint32_t* stack,
                           const ShadingPoint& point, Closures& closures) {
  using Shape = Signature<decltype(kFunction)>;
  const auto word = [&](uint32_t index) {
    return index < 4 ? first.words[index] : code_word(code, index);
  };

  WordArray<Shape::kInWords> in;
  KERNEL_UNROLL
  for (uint32_t i = 0; i < Shape::kInWords; ++i) in.at[i] = read_operand(word(1 + i), stack);
  const auto out = call_on_words<kFunction>(in, point, closures);
  KERNEL_UNROLL
  for (uint32_t i = 0; i < Shape::kOutWords; ++i) {
    const uint32_t slot = word(1 + Shape::kInWords + i);
    if (slot != kUnusedOutput) stack[slot] = out.at[i];
  }
  return (Shape::kInWords + Shape::kOutWords + 4) / 4;
}

// Returns 0 for an operation that this kernel lacks.
template <auto kFunction, Opcode kOpcode, Repertoire kRepertoire>
KERNEL_FN uint32_t execute_if_known(const CodeBlock& first, const CodeBlock* code, uint32_t* stack,
                                    const ShadingPoint& point, Closures& closures) {
  if constexpr (repertoire_of(kOpcode) <= kRepertoire) {
    return execute<kFunction>(first, code, stack, point, closures);
  } else if constexpr (kRepertoire == Repertoire::Usual && kHasStandIn<kFunction>) {
    return execute<&call_stand_in<kFunction>>(first, code, stack, point, closures);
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
