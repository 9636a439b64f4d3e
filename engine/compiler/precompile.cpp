#include "engine/compiler/precompile.h"

#include <set>

#include "engine/base/files.h"
#include "engine/base/shared_folder.h"
#include "engine/compiler/builder.h"
#include "engine/compiler/shipped.h"

namespace kiln::compiler {

std::vector<CompiledKernel> precompile(const Setup& setup, const Nvrtc& nvrtc,
                                       const std::vector<CodeType>& codes,
                                       const KernelDone& on_done) {
  std::set<std::filesystem::path> current;
  std::vector<Recipe> outdated;
  for (const CodeType& code : codes) {
    for (const kernel::Stage stage : all_stages()) {
      const Recipe recipe =
          make_recipe(setup, nvrtc, stage, code, default_settings(code.architecture, stage));
      const std::optional<CompiledKernel> built = read_shipped(setup, stage, code);
      if (built && built->recipe == recipe) {
        current.insert(shipped_path(setup, recipe.stage, code));
      } else {
        outdated.push_back(recipe);
      }
    }
  }
  std::filesystem::create_directories(setup.shipped_folder);
  for (const std::filesystem::path& file : list_folder(setup.shipped_folder)) {
    if (!current.contains(file)) std::filesystem::remove(file);
  }
  const auto keep = [&](const CompiledKernel& kernel) {
    write_file(shipped_path(setup, kernel.recipe.stage, kernel.recipe.code), encode(kernel));
    if (on_done) on_done(kernel);
  };
  return compile_kernels(setup, nvrtc, outdated, keep, {});
}

}  // namespace kiln::compiler
