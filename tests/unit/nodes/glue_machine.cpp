#include "tests/unit/nodes/glue_machine.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "kernel/shading/interpreter.h"

namespace kiln::test {
namespace {

using kernel::Closures;
using kernel::ShadingPoint;
using Registers = std::map<std::string, uint32_t>;

template <auto kFunction>
void run_fragment(Registers& registers, const ShadingPoint& point, Closures& closures) {
  kernel::WordArray<kernel::Signature<decltype(kFunction)>::kInWords> in;
  for (size_t i = 0; i < std::size(in.at); ++i) in.at[i] = registers.at("%in" + std::to_string(i));
  const auto out = kernel::call_on_words<kFunction>(in, point, closures);
  for (size_t i = 0; i < std::size(out.at); ++i) registers["%out" + std::to_string(i)] = out.at[i];
}

const std::map<std::string, void (*)(Registers&, const ShadingPoint&, Closures&)> kFragments = {
#define OPERATION(function, variant) {"operation_" #function, run_fragment<&kernel::function>},
#include "kernel/nodes/operations.def"
};

std::vector<std::string> words_of(std::string line) {
  if (line != "}") {
    std::ranges::replace_if(
        line, [](char c) { return std::string_view(",;{}[]+").find(c) != std::string::npos; }, ' ');
  }
  std::istringstream words(line);
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

void run_glue(const std::string& source, const kernel::CodeBlock* code, const ShadingPoint& point,
              Closures& closures) {
  Registers registers;
  std::string awaited_label;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    const std::vector<std::string> words = words_of(line);
    if (line == awaited_label) awaited_label.clear();
    if (!awaited_label.empty() || words.empty() || words[0] == ".reg" || line.ends_with(':'))
      continue;
    if (words[0] == "}") {
      std::erase_if(registers, [](const auto& held) { return !held.first.starts_with("%value"); });
    } else if (words[0] == "mov.b32") {
      registers[words[1]] = words[2][0] == '%' ? registers.at(words[2]) : std::stoul(words[2]);
    } else if (words[0] == "ld.global.nc.v4.b32" && words[5] == "%kiln_wide_code") {
      const kernel::CodeBlock& block = code[std::stoul(words[6]) / sizeof *code];
      for (size_t i = 0; i < 4; ++i) registers[words[1 + i]] = block.words[i];
    } else if (words[0] == "setp.eq.ftz.f32" && words[3] == "0f00000000") {
      registers[words[1]] = kernel::as_float(registers.at(words[2])) == 0 ? 1 : 0;
    } else if (words[0][0] == '@' && words[1] == "bra") {
      if (registers.at(words[0].substr(1)) != 0) awaited_label = words[2] + ":";
    } else if (words[0] == ".fragment") {
      kFragments.at(words[1])(registers, point, closures);
    } else {
      throw std::invalid_argument(line);
    }
  }
  if (!awaited_label.empty()) throw std::invalid_argument("There is no " + awaited_label);
}

}  // namespace kiln::test
