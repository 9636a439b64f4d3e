#include "engine/shader/bytecode.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <queue>

#include "engine/base/error.h"
#include "kernel/data/bytecode.h"

namespace kiln::shader {
namespace {

// Instructions that only shader nodes of one varying weight need, and that are skipped together.
struct Branch {
  Word guard;
  std::vector<uint32_t> instructions;
};

const Word kAlways = Word::of(1);

std::vector<Branch> schedule(const std::vector<Instruction>& instructions, uint32_t effects) {
  std::vector<std::optional<Word>> guards(instructions.size());
  const auto need = [&](uint32_t index, Word guard) {
    guards[index] = guards[index].value_or(guard) == guard ? guard : kAlways;
  };
  for (size_t index = instructions.size(); index-- > 0;) {
    const Instruction& instruction = instructions[index];
    if ((instruction.effects & effects) != 0) {
      need(index, instruction.guard.is_constant() ? kAlways : instruction.guard);
      if (!instruction.guard.is_constant()) need(instruction.guard.instruction, kAlways);
    }
    if (const std::optional<Word> guard = guards[index]) {
      for (const Word& input : instruction.inputs) {
        if (input.kind == Word::Kind::Output) need(input.instruction, *guard);
      }
    }
  }

  // A branch stands where its last instruction does, after all that it shares with others.
  std::vector<Branch> branches;
  std::map<Word, size_t> places;
  for (size_t index = instructions.size(); index-- > 0;) {
    const std::optional<Word> guard = guards[index];
    if (!guard) continue;
    const size_t place = *guard == kAlways
                             ? branches.size()
                             : places.try_emplace(*guard, branches.size()).first->second;
    if (place == branches.size()) branches.push_back({*guard, {}});
    branches[place].instructions.push_back(index);
  }
  std::ranges::reverse(branches);
  for (Branch& branch : branches) std::ranges::reverse(branch.instructions);
  return branches;
}

class Assembler {
 public:
  Assembler(const std::vector<Instruction>& instructions, const std::vector<Branch>& branches)
      : instructions_(instructions) {
    for (uint32_t slot = 0; slot < kernel::kShaderStackSize; ++slot) free_slots_.push(slot);
    for (const Branch& branch : branches) {
      ++reads_left_[branch.guard];
      for (const uint32_t index : branch.instructions) {
        for (const Word& input : instructions[index].inputs) ++reads_left_[input];
      }
    }
    for (const Branch& branch : branches) add_branch(branch);
    begin(kernel::kOpEnd);
    pad();
    code.shape = code.words;
    for (const size_t place : values_) code.shape[place] = kValueInCode;
  }

  Bytecode code;

 private:
  void begin(uint32_t header) {
    if (++count_ > kernel::kMaxInstructions) {
      throw Error(
          ErrorKind::InvalidArgument,
          "it needs more than " + std::to_string(kernel::kMaxInstructions) + " instructions");
    }
    code.words.push_back(header);
  }

  void pad() { code.words.resize((code.words.size() + 3) / 4 * 4); }

  uint32_t read(const Word& word) {
    const uint32_t slot = slots_.at(word);
    if (--reads_left_[word] == 0) free_slots_.push(slot);
    return slot;
  }

  uint32_t write(const Word& word) {
    if (!reads_left_.contains(word)) return kernel::kUnusedOutput;
    if (free_slots_.empty()) {
      throw Error(
          ErrorKind::InvalidArgument,
          "it needs more than " + std::to_string(kernel::kShaderStackSize) + " values at once");
    }
    const uint32_t slot = slots_[word] = free_slots_.top();
    free_slots_.pop();
    return slot;
  }

  void add_operand(const Word& word) {
    if (word.kind == Word::Kind::Output) return code.words.push_back(kernel::kSlotTag + read(word));
    if (!word.is_constant()) code.references.push_back({code.words.size(), word});
    if (word.kind != Word::Kind::Choice) values_.push_back(code.words.size());
    const bool looks_like_slot = word.bits - kernel::kSlotTag < kernel::kShaderStackSize;
    code.words.push_back(looks_like_slot ? 0 : word.bits);
  }

  void add_instruction(uint32_t index) {
    const Instruction& instruction = instructions_[index];
    const Operation& called = operation(instruction.opcode);
    code.variant = std::max(code.variant, called.variant);
    const size_t start = code.words.size();
    begin(kernel::header_of(static_cast<uint32_t>(instruction.opcode), called.input_words));
    code.words.resize(start + kernel::kFirstInput);
    for (const Word& input : instruction.inputs) add_operand(input);
    code.words.resize(
        start + size_t{4} * kernel::instruction_blocks(called.input_words, called.output_words));
    for (uint32_t i = 0; i < (called.output_words + 3) / 4 * 4; ++i) {
      code.words[start + kernel::slot_word(called.input_words, i)] |=
          write({Word::Kind::Output, i, index}) << i % 4 * 8;
    }
  }

  void add_branch(const Branch& branch) {
    const size_t start = code.words.size();
    const bool guarded = branch.guard != kAlways;
    if (guarded) {
      begin(kernel::kOpSkipIfZero);
      code.words.push_back(read(branch.guard));
      pad();
    }
    for (const uint32_t index : branch.instructions) add_instruction(index);
    if (guarded) code.words[start + 2] = (code.words.size() - start) / 4;
  }

  const std::vector<Instruction>& instructions_;
  std::map<Word, uint32_t> reads_left_;
  std::map<Word, uint32_t> slots_;
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> free_slots_;
  std::vector<size_t> values_;
  uint32_t count_ = 0;
};

}  // namespace

Bytecode assemble(const std::vector<Instruction>& instructions, uint32_t effects) {
  return Assembler(instructions, schedule(instructions, effects)).code;
}

}  // namespace kiln::shader
