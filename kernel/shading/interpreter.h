#pragma once

// Operations of one size share the code that reads their inputs, and all share the code that writes
// their outputs. That keeps the interpreter small, for the compiler and the instruction cache.

#include "kernel/data/launch.h"
#include "kernel/nodes/all.h"

#ifdef KILN_HOLLOW
#include "kernel/shading/hollow.h"
#endif

namespace kiln::kernel {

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

template <ShadingVariant kVariant>
class Interpreter {
 public:
  KERNEL_FN Interpreter(const CodeBlock* code, uint32_t* stack, const ShadingPoint& point,
                        Closures& closures)
      : code_(code), stack_(stack), point_(point), closures_(closures) {}

  // Runs one instruction. Returns whether another follows.
  KERNEL_FN bool step() {
    const CodeBlock first = load(code_);
    WordArray<4> out = {};
    switch (input_blocks_in(first.words[0])) {
      case 1: execute_sized<1>(first, out); break;
      case 2: execute_sized<2>(first, out); break;
      case 3: execute_sized<3>(first, out); break;
      case 4: execute_sized<4>(first, out); break;
      case 5: execute_sized<5>(first, out); break;
      case 6: execute_sized<6>(first, out); break;
      case 7: execute_sized<7>(first, out); break;
      case kMostInputBlocks: execute_sized<kMostInputBlocks>(first, out); break;
      default:
        if (first.words[0] == kOpEnd) return false;
        code_ += as_float(stack_[first.words[1]]) == 0 ? first.words[2] : 1;
        return true;
    }
    KERNEL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) write(output_slot(first.words[1], i), out.at[i]);
    return true;
  }

 private:
  static constexpr uint32_t kMostInputBlocks = 8;

  KERNEL_FN uint32_t read(uint32_t word) const {
    return word - kSlotTag < kShaderStackSize ? stack_[word - kSlotTag] : word;
  }

  KERNEL_FN void write(uint32_t slot, uint32_t value) const {
    if (slot != kUnusedOutput) stack_[slot] = value;
  }

  template <uint32_t kBlocks>
  KERNEL_FN void execute_sized(const CodeBlock& first, WordArray<4>& out) {
    uint32_t inputs[4 * kBlocks - kFirstInput];
    CodeBlock block = first;
    KERNEL_UNROLL
    for (uint32_t i = kFirstInput; i < 4 * kBlocks; ++i) {
      if (i % 4 == 0) block = load(code_ + i / 4);
      inputs[i - kFirstInput] = read(block.words[i % 4]);
    }
    switch (opcode_in(first.words[0])) {
#define OPERATION(function, variant)                                            \
  case uint32_t(Opcode::function):                                              \
    execute_if_known<&function, ShadingVariant::variant, kBlocks>(inputs, out); \
    break;
#include "kernel/nodes/operations.def"
      default: break;
    }
  }

  // On an operation that this kernel lacks, the program stays until it reaches its limit.
  template <auto kFunction, ShadingVariant kSmallest, uint32_t kBlocks>
  KERNEL_FN void execute_if_known(const uint32_t* inputs, WordArray<4>& out) {
    constexpr uint32_t kNeeded = input_blocks(Signature<decltype(kFunction)>::kInWords);
    static_assert(kNeeded <= kMostInputBlocks);
    if constexpr (kNeeded != kBlocks) {
      return;
    } else if constexpr (kSmallest <= kVariant) {
      execute<kFunction>(inputs, out);
    } else if constexpr (kVariant == ShadingVariant::Usual && HasStandIn<kFunction>) {
      execute<&call_stand_in<kFunction>>(inputs, out);
    }
  }

  template <auto kFunction>
  KERNEL_FN void execute(const uint32_t* inputs, WordArray<4>& out) {
    using Shape = Signature<decltype(kFunction)>;
    WordArray<Shape::kInWords> in;
    KERNEL_UNROLL
    for (uint32_t i = 0; i < Shape::kInWords; ++i) in.at[i] = inputs[i];
    const auto all = call_on_words<kFunction>(in, point_, closures_);
    KERNEL_UNROLL
    for (uint32_t i = 0; i < Shape::kOutWords; ++i) {
      if (i < 4)
        out.at[i] = all.at[i];
      else
        write(output_slot(code_word(code_, slot_word(Shape::kInWords, i)), i), all.at[i]);
    }
    code_ += instruction_blocks(Shape::kInWords, Shape::kOutWords);
  }

  const CodeBlock* code_;
  uint32_t* stack_;
  const ShadingPoint& point_;
  Closures& closures_;
};

template <ShadingVariant kVariant>
KERNEL_FN void run_program(uint32_t start, const ShadingPoint& point, Closures& closures,
                           Counters* counters) {
#ifdef KILN_HOLLOW
  run_generated(point.scene.code + start, point, closures);
#else
  uint32_t stack[kShaderStackSize];
  Interpreter<kVariant> interpreter(point.scene.code + start, stack, point, closures);
  for (uint32_t step = 0; step < kMaxInstructions; ++step) {
    if (!interpreter.step()) return;
  }
  atomic_or(&counters->faults, kInstructionLimit);
#endif
}

}  // namespace kiln::kernel
