#include "engine/compiler/shipped.h"

#include <algorithm>
#include <set>

#include "engine/base/shared_folder.h"
#include "engine/compiler/words.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;

// Those that suit the GPU whatever its driver, the best first.
std::vector<CodeType> suitable_code_types(const Setup& setup, const GpuTarget& target) {
  std::vector<CodeType> codes = shipped_code_types(setup);
  std::erase_if(codes, [&](const CodeType& code) { return !code.runs_on(target, 0); });
  std::ranges::sort(codes, {}, [](auto& code) { return std::pair(code.ptx, -code.architecture); });
  return codes;
}

}  // namespace

fs::path shipped_path(const Setup& setup, const std::string& stage, CodeType code) {
  return setup.shipped_folder / (stage + "." + code.name() + (code.ptx ? ".ptx" : ".cubin"));
}

fs::path shipped_path(const Setup& setup, const Recipe& recipe) {
  return recipe.is_module() ? setup.shipped_folder / (recipe.stage + ".ptx")
                            : shipped_path(setup, recipe.stage, recipe.code);
}

std::vector<CodeType> shipped_code_types(const Setup& setup) {
  std::set<CodeType> codes;
  for (const fs::path& file : list_folder(setup.shipped_folder)) {
    const std::vector<std::string> parts = split(file.filename().string(), "._");
    if (parts.size() < 4) continue;
    const CodeType code{std::atoi(parts[parts.size() - 2].c_str()), parts.back() == "ptx"};
    const std::string stage = file.stem().stem().string();
    if (file == shipped_path(setup, stage, code)) codes.insert(code);
  }
  return {codes.begin(), codes.end()};
}

std::optional<CompiledKernel> read_if_current(const Setup& setup, const fs::path& file) {
  std::optional<CompiledKernel> kernel = read_kernel(file);
  if (kernel && kernel->recipe.source_digest != setup.source.digest()) return std::nullopt;
  return kernel;
}

std::optional<CompiledKernel> read_shipped(const Setup& setup, kernel::Stage stage, CodeType code) {
  return read_if_current(setup, shipped_path(setup, kernel::info(stage).name, code));
}

std::vector<CompiledKernel> shipped_kernels(const Setup& setup, const GpuTarget& target,
                                            const std::vector<kernel::Stage>& stages) {
  for (const CodeType& code : suitable_code_types(setup, target)) {
    std::vector<CompiledKernel> kernels;
    for (const kernel::Stage stage : stages) {
      std::optional<CompiledKernel> kernel = read_shipped(setup, stage, code);
      if (!kernel || !code.runs_on(target, kernel->cuda_version)) break;
      kernels.push_back(std::move(*kernel));
    }
    if (kernels.size() == stages.size()) return kernels;
  }
  return {};
}

std::string why_none_shipped(const Setup& setup, const GpuTarget& target) {
  const std::vector<CodeType> codes = suitable_code_types(setup, target);
  if (codes.empty()) {
    return "this build has no precompiled kernels for " + CodeType{target.architecture}.name();
  }
  const CodeType code = codes.front();
  const std::optional<CompiledKernel> kernel = read_shipped(setup, kernel::Stage{}, code);
  if (kernel && !code.runs_on(target, kernel->cuda_version)) {
    const int needed = code.ptx ? kernel->cuda_version : kernel->cuda_version / 1000 * 1000;
    return "the precompiled kernels need a driver for CUDA " + cuda_version_name(needed) +
           " and this one is for " + cuda_version_name(target.driver_version) +
           " (updating it would do)";
  }
  return "the precompiled kernels in " + setup.shipped_folder.string() +
         " are damaged or from another version of Kiln (installing it again would do)";
}

}  // namespace kiln::compiler
