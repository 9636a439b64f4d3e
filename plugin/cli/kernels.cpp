#include "plugin/cli/kernels.h"

#include <cstdio>

#include "engine/compiler/words.h"
#include "engine/diagnostics/report.h"
#include "engine/diagnostics/table.h"

namespace kiln::cli {
namespace {

struct ReportArguments {
  std::vector<std::string> architectures;
  std::string nvrtc;
  bool rebuild = false;
  bool json = false;
  bool check = false;
};

int report(const ReportArguments& arguments) {
  compiler::Setup setup = compiler::Setup::from_environment();
  if (!arguments.nvrtc.empty()) setup.nvrtc = arguments.nvrtc;
  if (arguments.check) setup.trial_tuning.emplace();  // Budgets are for what everybody gets.
  const std::vector<compiler::CompiledKernel> kernels = compiler::gather_kernels(
      setup, compiler::join(arguments.architectures, ","), arguments.rebuild);
  const std::vector<std::string> overruns = compiler::over_budget(kernels);
  if (arguments.json) {
    std::fputs(compiler::report_json(kernels).c_str(), stdout);
  } else {
    std::printf("NVRTC %s\n%s", kernels.front().recipe.compiler.c_str(),
                compiler::resource_table(kernels).c_str());
    for (const std::string& overrun : overruns) std::puts(overrun.c_str());
  }
  return arguments.check && !overruns.empty() ? kExitFailure : 0;
}

void add_kernels_report(Command& kernels) {
  static ReportArguments arguments;
  Command command = kernels.subcommand(
      "report", "Show each kernel's registers, stack, spills and cost to compile; needs no GPU");
  command.option("--arch", arguments.architectures, "Such as sm_90 or 8.6; default: this GPU's");
  command.option("--nvrtc", arguments.nvrtc, "The compiler's library, or a folder that has it");
  command.flag("--rebuild", arguments.rebuild, "Compile afresh, even where cubins exist");
  command.flag("--json", arguments.json, "Write JSON");
  command.flag("--check", arguments.check, "Exit with 1 if a kernel is past its budget");
  command.on_run([] { return report(arguments); });
}

}  // namespace

void add_kernels_command(Command& kiln) {
  Command kernels = kiln.subcommand("kernels", "See, compare and tune the CUDA kernels");
  add_kernels_report(kernels);
  add_kernels_compare(kernels);
  add_kernels_tune(kernels);
}

}  // namespace kiln::cli
