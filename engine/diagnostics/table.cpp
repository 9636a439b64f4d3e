#include "engine/diagnostics/table.h"

#include <algorithm>
#include <cstdio>
#include <map>

namespace kiln::compiler {

std::string format_table(const std::vector<TableRow>& rows, size_t text_columns) {
  std::vector<size_t> widths;
  for (const TableRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (const TableRow& row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - row[column].size(), ' ');
      line += (column < text_columns ? row[column] + padding : padding + row[column]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string fixed(double value, int decimals) {
  char text[32];
  std::snprintf(text, sizeof text, "%.*f", decimals, value);
  return text;
}

std::string resource_table(const std::vector<CompiledKernel>& kernels) {
  using std::to_string;
  std::vector<TableRow> rows = {{"Kernel", "Arch", "Threads", "Registers", "Stack B",
                                 "Spills B st/ld", "Occupancy", "CPU s", "MB"}};
  std::map<CodeType, double> seconds;
  for (const CompiledKernel& kernel : kernels) {
    const Recipe& recipe = kernel.recipe;
    const Resources& used = kernel.resources;
    seconds[recipe.code] += kernel.compile_seconds;
    if (recipe.code.ptx) continue;
    const double share = occupancy(recipe.code.architecture, recipe.threads, used);
    rows.push_back({recipe.stage, recipe.code.name(), to_string(recipe.threads),
                    to_string(used.registers), to_string(used.stack_bytes),
                    to_string(used.spill_store_bytes) + "/" + to_string(used.spill_load_bytes),
                    share > 0 ? fixed(100 * share, 0) + "%" : "?", fixed(kernel.compile_seconds, 1),
                    to_string(kernel.compiler_bytes / 1'000'000)});
  }
  for (const auto& [code, total] : seconds) {
    rows.push_back({"total", code.name(), "", "", "", "", "", fixed(total, 1)});
  }
  return format_table(rows, 2);
}

}  // namespace kiln::compiler
