#include "engine/compiler/generated.h"

#include "engine/base/error.h"
#include "engine/compiler/builder.h"

namespace kiln::compiler {
namespace {

constexpr CodeType kCodeOfParts = {kOldestArchitecture, true};

}  // namespace

Recipe program_parts_recipe(const Setup& setup, const Nvrtc& nvrtc) {
  return {.stage = kProgramParts,
          .code = kCodeOfParts,
          .extra_options = setup.extra_options,
          .source_digest = setup.source.digest(),
          .compiler = nvrtc.version};
}

std::filesystem::path shipped_program_parts(const Setup& setup) {
  return setup.shipped_folder / (std::string(kProgramParts) + ".ptx");
}

PtxModule load_program_parts(const Setup& setup, const std::stop_token& stop) {
  const std::optional<CompiledKernel> shipped = read_kernel(shipped_program_parts(setup));
  if (shipped && shipped->recipe.source_digest == setup.source.digest() &&
      setup.extra_options.empty())
    return PtxModule(shipped->image);
  const NvrtcChoice compiler = choose_nvrtc(setup, {kCodeOfParts});
  if (!compiler.nvrtc) {
    throw Error(ErrorKind::Device,
                "This build has no precompiled parts for materials, and " + compiler.why_none);
  }
  const Recipe recipe = program_parts_recipe(setup, *compiler.nvrtc);
  return PtxModule(cached_kernels(setup, *compiler.nvrtc, {recipe}, nullptr, stop).front().image);
}

}  // namespace kiln::compiler
