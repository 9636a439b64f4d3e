#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "engine/base/error.h"
#include "engine/compiler/kernel_store.h"
#include "engine/compiler/nvrtc.h"
#include "engine/compiler/setup.h"
#include "tests/unit/base/scratch_folder.h"

namespace kiln::compiler {

inline constexpr char kOperations[] =
#define OPERATION(function, variant) "OPERATION(" #function ", " #variant ")\n"
#include "kernel/nodes/operations.def"
    ;

// Stands in for kernel/, so that every stage compiles in a moment.
inline KernelSource tiny_source(const std::string& body = "*values = 1;") {
  const std::string header = "#pragma once\n__device__ void run(float* values) {" + body + "}\n";
  const EmbeddedFile files[] = {{KernelSource::kEntry, R"(
#include "kernel/run.h"
#define PASTE(a, b) a##b
#define ENTRY(stage) PASTE(kiln_, stage)
extern "C" __global__ void __launch_bounds__(KILN_THREADS) ENTRY(KILN_STAGE)(float* values) {
  run(values);
})"},
                                {"kernel/stages/program_parts.cu", R"(
#define HOLLOW(stage) extern "C" __global__ void kiln_##stage() { \
  asm volatile("// kiln: wires\n\tmov.b32 %kiln_topology, 0;\n\t// kiln: programs"); }
HOLLOW(shade_surface) HOLLOW(shade_surface_plain) HOLLOW(shade_emitter) HOLLOW(shade_shadow)
#define OPERATION(function, variant) extern "C" __global__ void operation_##function() {}
#include "kernel/operations.def"
)"},
                                {"kernel/operations.def", kOperations},
                                {"kernel/run.h", header}};
  return KernelSource(files);
}

template <typename Action>
std::string failure_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no failure";
}

// An installation of its own with the tiny source, and this machine's NVRTC.
class WithNvrtc : public testing::Test {
 protected:
  static constexpr kernel::Stage kStage{};

  void SetUp() override {
    setup_.source = tiny_source();
    setup_.program = KILN_PRECOMPILE;
    setup_.shipped_folder = folder_ / "shipped";
    setup_.cache_folder = folder_ / "cache";
    setup_.tuning_file = folder_ / "tuning.json";
    setup_.nvrtc = compiler::Setup::from_environment().nvrtc;
    const NvrtcChoice choice = choose_nvrtc(setup_, std::vector<CodeType>());
    if (!choice.nvrtc) GTEST_SKIP() << choice.why_none;
    nvrtc_ = *choice.nvrtc;
    setup_.nvrtc = nvrtc_.library.string();
    gpu_ = {"Test GPU", 86, nvrtc_.cuda_version};
  }

  KernelBinary load(const std::stop_token& stop = {}) {
    statuses_.clear();
    const auto status = [&](const std::string& text) { statuses_.push_back(text); };
    return load_kernels(setup_, gpu_, {kStage}, status, stop).at(0);
  }

  // Loads, and gives what the user was told; empty when nothing compiled.
  std::string status_of_load() {
    EXPECT_FALSE(load().image.empty());
    return statuses_.empty() ? "" : statuses_.front();
  }

  ScratchFolder folder_;
  compiler::Setup setup_;
  Nvrtc nvrtc_;
  GpuTarget gpu_;
  std::vector<std::string> statuses_;
};

inline std::string text_of(const KernelBinary& binary) {
  return {reinterpret_cast<const char*>(binary.image.data()), binary.image.size()};
}

}  // namespace kiln::compiler
