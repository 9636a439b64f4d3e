#include "engine/compiler/precompile.h"

#include <set>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/shared_folder.h"
#include "engine/compiler/builder.h"
#include "engine/compiler/modules.h"
#include "engine/compiler/shipped.h"

namespace kiln::compiler {

std::vector<CompiledKernel> precompile(const Setup& setup, const Nvrtc& nvrtc,
                                       const std::vector<CodeType>& codes,
                                       const KernelDone& on_done) {
  std::vector<Recipe> wanted;
  for (const CodeType& code : codes) {
    for (const kernel::Stage stage : all_stages()) {
      wanted.push_back(
          make_recipe(setup, nvrtc, stage, code, default_settings(code.architecture, stage)));
    }
  }
  if (!codes.empty()) wanted.push_back(module_recipe(setup, nvrtc, kProgramParts));
  if (!setup.optix_headers.empty() && !nvrtc.library.empty())
    wanted.push_back(module_recipe(setup, nvrtc, kOptixPrograms));
  const auto path_of = [&](const Recipe& recipe) { return shipped_path(setup, recipe); };

  std::set<std::filesystem::path> current;
  std::vector<Recipe> outdated;
  for (const Recipe& recipe : wanted) {
    const std::optional<CompiledKernel> built = read_kernel(path_of(recipe));
    if (built && built->recipe == recipe) {
      current.insert(path_of(recipe));
    } else {
      outdated.push_back(recipe);
    }
  }
  make_writable_folder(setup.shipped_folder);
  for (const std::filesystem::path& file : list_folder(setup.shipped_folder)) {
    if (!current.contains(file) && !remove_file(file))
      throw Error(ErrorKind::File, with_system_reason("Cannot remove " + file.string()));
  }
  const auto keep = [&](const CompiledKernel& kernel) {
    write_file(path_of(kernel.recipe), encode(kernel));
    if (on_done) on_done(kernel);
  };
  return compile_kernels(setup, nvrtc, outdated, keep, {});
}

}  // namespace kiln::compiler
