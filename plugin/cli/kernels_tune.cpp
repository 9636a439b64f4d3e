// `kiln kernels tune`: finds the fastest launch settings for a GPU, and stores them.

#include <cstdio>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/shared_folder.h"
#include "engine/compiler/nvrtc.h"
#include "engine/diagnostics/table.h"
#include "plugin/cli/kernels.h"
#include "plugin/cli/trial_render.h"

namespace kiln::cli {
namespace {

using compiler::fixed;
using compiler::LaunchTable;
using compiler::Setup;
using compiler::StageSettings;

std::string summary(const StageSettings& start, const compiler::Tuning& tuning) {
  const auto change = [](int before, int after) {
    const auto text = [](int value) { return value < 0 ? "auto" : std::to_string(value); };
    return before == after ? text(after) : text(before) + " > " + text(after);
  };
  std::vector<compiler::TableRow> rows = {
      {"Kernel", "Threads", "Register cap", "Shared %", "Before ms", "After ms"}};
  for (const auto& [stage, winner] : tuning.winners) {
    const compiler::LaunchSettings& old = start.at(stage);
    const char* name = kernel::info(stage).name;
    if (!tuning.before.seconds.contains(name)) continue;
    rows.push_back({name, change(old.threads, winner.threads),
                    change(old.max_registers, winner.max_registers),
                    change(old.shared_carveout, winner.shared_carveout),
                    fixed(1000 * tuning.before.seconds.at(name), 2),
                    fixed(1000 * tuning.after.seconds.at(name), 2)});
  }
  rows.push_back({"total", "", "", "", fixed(1000 * tuning.before.total_seconds(), 2),
                  fixed(1000 * tuning.after.total_seconds(), 2)});
  return compiler::format_table(rows, 1);
}

int tune(TrialRenderer& renderer) {
  // All that can fail does so now, and not after the search.
  if (const std::string why = renderer.open(); !why.empty()) {
    throw Error(ErrorKind::Device, "Tuning needs a GPU. " + why);
  }
  const compiler::GpuTarget& gpu = renderer.gpu();
  Setup setup = Setup::from_environment();
  if (const auto choice = compiler::choose_nvrtc(setup, gpu); !choice.nvrtc) {
    throw Error(ErrorKind::Device, "Tuning compiles kernels, and " + choice.why_none + ". " +
                                       compiler::how_to_get_nvrtc(gpu.driver_version));
  }
  LaunchTable stored = setup.read_tuning();
  make_writable_folder(setup.tuning_file.parent_path());
  AtomicFile file(setup.tuning_file);

  StageSettings start;
  for (const kernel::Stage stage : compiler::all_stages()) {
    start[stage] = compiler::default_settings(gpu.architecture, stage);
  }
  const auto render = [&](const StageSettings& settings) {
    setup.trial_tuning.emplace().set(gpu.architecture, settings, "");
    return renderer.render(setup);
  };
  const auto status = [](const std::string& text) { std::fprintf(stderr, "%s\n", text.c_str()); };
  const compiler::Tuning tuning = compiler::tune(start, render, status);

  StageSettings changed = tuning.winners;
  std::erase_if(changed,
                [&](const auto& winner) { return winner.second == start.at(winner.first); });
  stored.set(gpu.architecture, changed, setup.source.digest());
  const std::string json = stored.to_json();
  file.write(std::as_bytes(std::span(json)));
  file.commit();
  std::printf("%sThe picture is unchanged. Renders on the %s now use %s\n",
              summary(start, tuning).c_str(), gpu.name.c_str(), setup.tuning_file.string().c_str());
  return 0;
}

}  // namespace

void add_kernels_tune(Command& kernels) {
  static TrialRenderer renderer;
  Command command = kernels.subcommand(
      "tune", "Find this GPU's best block sizes, register caps and cache preferences");
  renderer.declare(command);
  command.on_run([] { return tune(renderer); });
}

}  // namespace kiln::cli
