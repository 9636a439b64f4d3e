#include "engine/shader/source.h"

#include <algorithm>
#include <sstream>

#include "kernel/data/bytecode.h"

namespace kiln::shader {
namespace {

// Returns the instruction's length in words.
size_t write_call(std::ostream& out, const Shape& shape, size_t start) {
  const Operation& called = operation(static_cast<kernel::Opcode>(kernel::opcode_in(shape[start])));
  size_t at = start + kernel::kFirstInput;
  out << "{ const auto out = call_on_words<&" << called.name << ">({{";
  for (uint32_t i = 0; i < called.input_words; ++i, ++at) {
    if (shape[at] == kValueInCode) {
      out << "code_word(code, " << at << "), ";
    } else if (shape[at] - kernel::kSlotTag < kernel::kShaderStackSize) {
      out << "slots[" << shape[at] - kernel::kSlotTag << "], ";
    } else {
      out << shape[at] << "U, ";
    }
  }
  out << "}}, point, closures); (void)out;";
  for (uint32_t i = 0; i < called.output_words; ++i) {
    const uint32_t slot =
        kernel::output_slot(shape[start + kernel::slot_word(called.input_words, i)], i);
    if (slot != kernel::kUnusedOutput) out << " slots[" << slot << "] = out.at[" << i << "];";
  }
  out << " }\n";
  return size_t{4} * kernel::instruction_blocks(called.input_words, called.output_words);
}

void write_program(std::ostream& out, const Shape& shape) {
  size_t branch_end = 0;
  for (size_t at = 0; shape[at] != kernel::kOpEnd;) {
    if (shape[at] == kernel::kOpSkipIfZero) {
      out << "if (as_float(slots[" << shape[at + 1] << "]) != 0) {\n";
      branch_end = at + size_t{shape[at + 2]} * 4;
      at += 4;
    } else {
      at += write_call(out, shape, at);
    }
    if (at == branch_end) out << "}\n";
  }
}

}  // namespace

std::string generate_source(std::span<const Shape> shapes) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << "namespace kiln::kernel {\n"
         "KERNEL_FN void run_generated(uint32_t topology, const CodeBlock* code, const "
         "ShadingPoint& point, Closures& closures) {\n"
         "uint32_t slots[kShaderStackSize];\n"
         "switch (topology) {\n";
  for (size_t i = 0; i < shapes.size(); ++i) {
    out << "case " << i << ":\n";
    write_program(out, shapes[i]);
    out << "return;\n";
  }
  out << "}\n}\n}\n";
  return out.str();
}

}  // namespace kiln::shader
