// The build's kernel step. It links no renderer, so it runs long before the engine is built.
//
//     kiln_precompile folder=FOLDER binaries=0|1 architectures=LIST nvrtc=PATH optix=FOLDER

#include <cstdio>
#include <string>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/install.h"
#include "engine/compiler/compile_process.h"
#include "engine/compiler/precompile.h"
#include "engine/diagnostics/table.h"
#include "engine/gpus/selection.h"

namespace kiln::compiler {
namespace {

void say(const std::string& line) {
  std::printf("Kiln: %s\n", line.c_str());
  std::fflush(stdout);
}

void ship_none(const Setup& setup, const NvrtcChoice& choice) {
  precompile(setup, choice.nvrtc.value_or(Nvrtc()), {}, nullptr);
  if (choice.nvrtc) {
    say("CUDA kernels compile on first use, with NVRTC " + choice.nvrtc->version +
        " or another. KILN_CUDA_BINARIES=ON precompiles them.");
  } else {
    say("this build is CPU-only: " + choice.why_none + ". " + how_to_get_nvrtc(0));
  }
}

void ship(const Setup& setup, bool precompiled, const std::string& architectures) {
  parse_architectures(architectures);  // A mistake is named even where the list is not used.
  const NvrtcChoice any = choose_nvrtc(setup, std::vector<CodeType>());
  if (!precompiled || !any.nvrtc) return ship_none(setup, any);

  const Selection selection(architectures);
  const Nvrtc nvrtc = choose_nvrtc(setup, selection.wanted()).nvrtc.value_or(*any.nvrtc);
  std::string note;
  const std::vector<CodeType> codes = selection.built_by(nvrtc, note);
  if (!note.empty()) say(note);
  std::vector<CompiledKernel> compiled =
      precompile(setup, nvrtc, codes, [](const CompiledKernel& kernel) {
        say("compiled " + kernel.recipe.stage + " for " + kernel.recipe.code.name());
      });
  std::erase_if(compiled, [](const CompiledKernel& each) { return each.recipe.is_module(); });
  if (!compiled.empty()) std::fputs(resource_table(compiled).c_str(), stdout);
  say("CUDA kernels are precompiled for " + names_of(codes) + " with NVRTC " + nvrtc.version + ".");
}

// Each value follows a name and "=", so that an empty one is still an argument.
std::string value_of(const std::string& argument) {
  return argument.substr(argument.find('=') + 1);
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() == 2 && arguments[1] == "compile") return serve_compile_job();
  if (arguments.size() != 6) throw Error(ErrorKind::InvalidArgument, "Only the build runs this");
  Setup setup = Setup::from_environment();
  setup.program = file_of_this_code();
  setup.shipped_folder = value_of(arguments[1]);
  if (!value_of(arguments[4]).empty()) setup.nvrtc = value_of(arguments[4]);
  setup.optix_headers = value_of(arguments[5]);
  // What ships depends on no experiment of the builder's, and leaves nothing in their cache.
  setup.extra_options.clear();
  setup.cache_folder.clear();
  ship(setup, value_of(arguments[2]) == "1", value_of(arguments[3]));
}

}  // namespace
}  // namespace kiln::compiler

int main(int count, char** arguments) try {
  kiln::compiler::run({arguments, arguments + count});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "Error: %s\n", error.what());
  return 1;
}
