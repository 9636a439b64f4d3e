#include "engine/compiler/generated.h"

#include "engine/base/error.h"
#include "engine/compiler/nvrtc.h"
#include "engine/compiler/setup.h"

namespace kiln::compiler {

KernelBinary load_generated_kernel(const GpuTarget& target, kernel::Stage stage,
                                   const std::string& programs, const std::stop_token& stop) {
  Setup setup = Setup::current();
  // Having only a driver is usual, and not worth a line in the log.
  const NvrtcChoice compiler = choose_nvrtc(setup, target, stop);
  if (!compiler.nvrtc)
    throw Error(ErrorKind::Device, "Generated materials need NVRTC: " + compiler.why_none);
  std::vector<EmbeddedFile> files = {{"generated_programs.h", programs}};
  for (const auto& [path, text] : setup.source.files()) files.push_back({path, text});
  setup.source = KernelSource(files);
  setup.extra_options.emplace_back(kGeneratedOption);
  try {
    return load_kernels(setup, target, {stage}, [](const std::string&) {}, stop).front();
  } catch (const Error& error) {
    if (!stop.stop_requested())
      setup.cache().log(std::string("Materials stay interpreted. ") + error.what());
    throw;
  }
}

}  // namespace kiln::compiler
