#include "engine/shader/source.h"

#include <array>
#include <sstream>

#include "kernel/data/bytecode.h"

namespace kiln::shader {
namespace {

class Writer {
 public:
  Writer(const Shape& shape, kernel::ShadingVariant variant) : shape_(shape), variant_(variant) {
    out_.imbue(std::locale::classic());
    size_t branch_end = 0;
    for (size_t at = 0; shape[at] != kernel::kOpEnd;) {
      if (shape[at] == kernel::kOpSkipIfZero) {
        branch_end = at + size_t{shape[at + 2]} * 4;
        out_ << "setp.eq.ftz.f32 %skips, %value" << values_[shape[at + 1]] << ", 0f00000000;\n"
             << "@%skips bra $word" << branch_end << ";\n";
        at += 4;
      } else {
        at += write_call(at);
      }
      if (at == branch_end) out_ << "$word" << at << ":\n";
    }
  }

  std::string text() const {
    return ".reg .pred %skips;\n.reg .b32 %value<" + std::to_string(value_count_ + 1) + ">;\n" +
           out_.str();
  }

 private:
  // Returns the instruction's length in words.
  size_t write_call(size_t start) {
    const Operation& called = operation(kernel::Opcode(kernel::opcode_in(shape_[start])));
    out_ << "{\n.reg .b32 %code<4>;\n.reg .b32 %in<" << called.input_words << ">;\n.reg .b32 %out<"
         << called.output_words << ">;\n";
    for (uint32_t i = 0; i < called.input_words; ++i)
      write_input(i, start + kernel::kFirstInput + i);
    out_ << ".fragment " << (called.variant <= variant_ ? "operation_" : "stand_in_") << called.name
         << "\n";
    for (uint32_t i = 0; i < called.output_words; ++i) {
      const uint32_t slot =
          kernel::output_slot(shape_[start + kernel::slot_word(called.input_words, i)], i);
      if (slot == kernel::kUnusedOutput) continue;
      values_[slot] = value_count_++;
      out_ << "mov.b32 %value" << values_[slot] << ", %out" << i << ";\n";
    }
    out_ << "}\n";
    return size_t{4} * kernel::instruction_blocks(called.input_words, called.output_words);
  }

  void write_input(uint32_t input, size_t at) {
    const uint32_t word = shape_[at];
    if (word == kValueInCode && at / 4 != loaded_block_) {
      loaded_block_ = at / 4;
      out_ << "ld.global.nc.v4.b32 {%code0, %code1, %code2, %code3}, [%kiln_wide_code+"
           << loaded_block_ * sizeof(kernel::CodeBlock) << "];\n";
    }
    out_ << "mov.b32 %in" << input << ", ";
    if (word == kValueInCode) {
      out_ << "%code" << at % 4;
    } else if (word - kernel::kSlotTag < kernel::kShaderStackSize) {
      out_ << "%value" << values_[word - kernel::kSlotTag];
    } else {
      out_ << word;
    }
    out_ << ";\n";
  }

  const Shape& shape_;
  kernel::ShadingVariant variant_;
  std::ostringstream out_;
  std::array<size_t, kernel::kShaderStackSize> values_ = {};  // The register that holds each slot.
  size_t value_count_ = 0;
  size_t loaded_block_ = SIZE_MAX;
};

}  // namespace

std::string generate_source(const Shape& shape, kernel::ShadingVariant variant) {
  return Writer(shape, variant).text();
}

}  // namespace kiln::shader
