#pragma once

// OptiX on one GPU, and the programs that it has compiled. It outlasts scenes.

#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <mutex>

#include "engine/compiler/ptx_module.h"
#include "engine/device/device.h"
#include "engine/optix/module/api.h"
#include "kernel/hardware/launch.h"

namespace kiln::optix {

// Joins Kiln's module to the driver's library, or throws an error that says which one is at fault.
std::unique_ptr<Api> open_api(const std::filesystem::path& module_file, const char* driver_file);
void check(Api& api, Result result, const char* doing);

struct ProgramName {
  kernel::HardwareProgram program;
  kernel::Shapes shapes;
  auto operator<=>(const ProgramName&) const = default;
};

struct CompiledProgram {
  std::vector<Pipeline*> pipelines;  // For each stream of the device.
  std::vector<std::byte> table;
};

class Runtime {
 public:
  // `enter` makes the GPU's CUDA context current. Throws an Error that says what is missing.
  Runtime(std::function<void()> enter, unsigned streams);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  // With the context current on the calling thread.
  Api* operator->() const {
    enter_();
    return api_.get();
  }
  const Api& records() const { return *api_; }  // For the calls that need no context.
  void check(Result result, const char* doing) const { optix::check(*api_, result, doing); }

  bool uses_micromaps() const { return uses_micromaps_; }

  // Starts to compile it in the background, the first time.
  std::shared_future<CompiledProgram> program(ProgramName name);

 private:
  CompiledProgram compile(ProgramName name) const;

  std::function<void()> enter_;
  unsigned streams_;
  compiler::PtxModule ptx_;
  std::unique_ptr<Api> api_;
  bool uses_micromaps_ = false;
  std::mutex mutex_;
  std::map<ProgramName, std::shared_future<CompiledProgram>> programs_;
};

}  // namespace kiln::optix
