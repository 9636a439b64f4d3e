// `kiln kernels compare`: builds the kernels with several compilers, and compares the results.

#include <algorithm>
#include <cstdio>

#include "engine/base/error.h"
#include "engine/compiler/nvrtc.h"
#include "engine/compiler/nvrtc_search.h"
#include "engine/compiler/words.h"
#include "engine/diagnostics/report.h"
#include "plugin/cli/kernels.h"
#include "plugin/cli/trial_render.h"

namespace kiln::cli {
namespace {

using compiler::ComparedBuild;
using compiler::Nvrtc;
using compiler::Setup;

struct Arguments {
  std::vector<std::string> compilers;
  std::vector<std::string> architectures;
  TrialRenderer renderer;
  bool json = false;
};

std::vector<Nvrtc> compilers_to_compare(Setup setup, const std::vector<std::string>& named) {
  std::vector<Nvrtc> compilers;
  for (const std::string& place : named) {
    setup.nvrtc = place;
    const auto choice = compiler::choose_nvrtc(setup, std::vector<compiler::CodeType>());
    if (!choice.nvrtc)
      throw Error(ErrorKind::InvalidArgument, "Cannot compare: " + choice.why_none);
    compilers.push_back(*choice.nvrtc);
  }
  if (named.empty()) {
    for (const std::filesystem::path& library : compiler::find_nvrtc_libraries("")) {
      const Nvrtc nvrtc = compiler::inspect_nvrtc(library, setup);
      const bool is_new = std::ranges::count(compilers, nvrtc.version, &Nvrtc::version) == 0;
      if (nvrtc.problem.empty() && is_new) compilers.push_back(nvrtc);
    }
  }
  if (compilers.size() >= 2) return compilers;
  throw Error(ErrorKind::InvalidArgument,
              "Name two or more NVRTC libraries, or folders that have them. `pip install --target "
              "FOLDER nvidia-cuda-nvrtc-cu12` gets a 12.x, and nvidia-cuda-nvrtc a 13.x.");
}

// Gives whether all the pictures are the same.
bool render_each(const TrialRenderer& renderer, Setup setup, const std::vector<Nvrtc>& compilers,
                 std::vector<ComparedBuild>& builds) {
  setup.shipped_folder.clear();
  std::vector<float> first_picture;
  bool all_same = true;
  for (size_t index = 0; index < builds.size(); ++index) {
    const Nvrtc& nvrtc = compilers[index];
    const auto code = nvrtc.code_for(renderer.gpu());
    const auto is_for_gpu = [&](auto& kernel) { return kernel.recipe.code == code; };
    if (!std::ranges::all_of(builds[index].kernels, is_for_gpu)) {
      const std::string why = code ? "built for other GPUs too" : nvrtc.why_unfit(renderer.gpu());
      std::fprintf(stderr, "Not timed: NVRTC at %s %s\n", nvrtc.library.string().c_str(),
                   why.c_str());
      continue;
    }
    setup.nvrtc = nvrtc.library.string();
    const compiler::Trial trial = renderer.render(setup);
    if (first_picture.empty()) first_picture = trial.picture;
    const double difference = compiler::picture_difference(first_picture, trial.picture);
    builds[index].render_seconds = trial.seconds;
    builds[index].picture_difference = difference;
    const bool is_same = difference <= compiler::kSamePicture;
    all_same &= is_same;
    std::fprintf(stderr, "NVRTC %s: %.1f ms in kernels; the picture %s (%.3f%% from the first)\n",
                 nvrtc.version.c_str(), 1000 * trial.total_seconds(),
                 is_same ? "is the same" : "DIFFERS", 100 * difference);
  }
  return all_same;
}

int compare(Arguments& arguments) {
  Setup setup = Setup::from_environment();
  setup.trial_tuning.emplace();  // What was tuned for one compiler would favour it.
  const std::vector<Nvrtc> compilers = compilers_to_compare(setup, arguments.compilers);
  const std::string why_no_gpu = arguments.renderer.open();
  std::string architectures = compiler::join(arguments.architectures, ",");
  if (architectures.empty() && why_no_gpu.empty()) {
    architectures = std::to_string(arguments.renderer.gpu().architecture);
  }

  std::vector<ComparedBuild> builds;
  for (const Nvrtc& nvrtc : compilers) {
    setup.nvrtc = nvrtc.library.string();
    builds.push_back({compiler::gather_kernels(setup, architectures, false)});
  }
  if (!why_no_gpu.empty()) std::fprintf(stderr, "No times or pictures: %s\n", why_no_gpu.c_str());
  const bool is_same =
      !why_no_gpu.empty() || render_each(arguments.renderer, setup, compilers, builds);
  const std::string text = arguments.json ? comparison_json(builds) : comparison_table(builds);
  std::fputs(text.c_str(), stdout);
  return is_same ? 0 : kExitFailure;
}

}  // namespace

void add_kernels_compare(Command& kernels) {
  static Arguments arguments;
  Command command = kernels.subcommand(
      "compare", "Set NVRTC versions side by side; with a GPU, also their times and pictures");
  command.option("NVRTC", arguments.compilers, "Libraries or their folders; default: all found");
  command.option("--arch", arguments.architectures, "Such as sm_90 or 8.6; default: this GPU's");
  arguments.renderer.declare(command);
  command.flag("--json", arguments.json, "Write JSON");
  command.on_run([] { return compare(arguments); });
}

}  // namespace kiln::cli
