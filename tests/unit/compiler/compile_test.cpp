#include "engine/base/files.h"
#include "engine/base/host.h"
#include "engine/base/shared_folder.h"
#include "engine/base/system_names.h"
#include "engine/compiler/builder.h"
#include "engine/compiler/nvrtc_search.h"
#include "tests/system/system.h"
#include "tests/unit/compiler/tiny_kernels.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

class Compiling : public WithNvrtc {
 protected:
  CompiledKernel compile(const std::string& body, int threads = 128) {
    setup_.source = tiny_source(body);
    const Recipe recipe = make_recipe(setup_, nvrtc_, kStage, {90}, {threads, 64});
    return compile_kernels(setup_, nvrtc_, {recipe}, nullptr, {}).at(0);
  }
};

TEST_F(Compiling, ResourcesIncludeThoseOfCallees) {
  // 120 live values cannot fit into the 64 registers of a block of 1024 threads.
  const CompiledKernel kernel = compile(R"(
    __device__ float callee(float*);
    *values = callee(values);
  }
  __device__ __noinline__ float callee(float* values) {
    float indexed[200], live[120];
    for (int i = 0; i < 200; ++i) indexed[i] = values[i] * i;
    _Pragma("unroll") for (int i = 0; i < 120; ++i) live[i] = ((volatile float*)values)[i];
    float sum = indexed[int(values[0])];
    _Pragma("unroll") for (int i = 0; i < 120; ++i) sum = sum * live[119 - i] + live[i];
    return sum;)",
                                        1024);
  EXPECT_THAT(kernel.resources.registers, AllOf(testing::Gt(32), testing::Le(64)));
  EXPECT_GT(kernel.resources.stack_bytes, 800);
  EXPECT_GT(kernel.resources.spill_store_bytes, 0);
  EXPECT_GT(kernel.resources.spill_load_bytes, 0);
  EXPECT_GT(kernel.compile_seconds, 0);

  const Resources plain = compile("*values = 1;").resources;
  EXPECT_EQ(plain.stack_bytes + plain.spill_store_bytes + plain.spill_load_bytes, 0);
}

TEST_F(Compiling, GenericLambdasAreDeviceCode) {
  EXPECT_GT(compile("*values = [](auto value) { return 2 * value; }(*values);").resources.registers,
            0);
}

TEST_F(Compiling, AnErrorNamesTheKernelAndTheLine) {
  EXPECT_THAT(failure_of([&] { compile("misspelt();"); }),
              AllOf(HasSubstr(kernel::info(kStage).name), HasSubstr("kernel/run.h(2)"),
                    HasSubstr("misspelt")));
}

TEST_F(Compiling, ACompilerIsEndedAtItsMemoryLimit) {
  setup_.memory_limit_bytes = 1 << 20;
  EXPECT_THAT(failure_of([&] { load(); }), HasSubstr("memory limit of 1 MB"));
}

TEST_F(Compiling, ABrokenLibraryIsPassedOverAndNamed) {
  const std::string broken = folder_ / ("sdk/" + nvrtc_file(13));
  fs::create_directories(folder_ / "sdk");
  write_file(broken, "cut off");
  setup_.nvrtc = folder_ / "sdk";
  EXPECT_THAT(choose_nvrtc(setup_, gpu_).why_none, HasSubstr(broken + " does not work"));
  const ScopedVariable first("CUDA_HOME", setup_.nvrtc);
  const ScopedVariable second("CUDA_PATH", nvrtc_.library.parent_path().string());
  setup_.nvrtc = "";
  EXPECT_EQ(choose_nvrtc(setup_, gpu_).nvrtc.value().library, nvrtc_.library);
}

TEST(CompileJobs, AreLimitedByMemoryAsWellAsCores) {
  EXPECT_EQ(compile_job_count(16, 64'000'000'000), 16U);
  EXPECT_EQ(compile_job_count(16, 2'200'000'000), 3U);
  EXPECT_EQ(compile_job_count(16, 1000), 1U);
}

TEST(NvrtcSearch, KnowsTheLayoutsOfToolkitPipAndConda) {
  const std::vector<const char*> of_linux = {
      "lib64/libnvrtc.so.12", "targets/x86_64-linux/lib/libnvrtc.so.13", "lib/libnvrtc.so.13",
      "lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
      "nvidia/cu13/lib/libnvrtc.so.13"};
  const std::vector<const char*> of_windows = {
      "bin/nvrtc64_120_0.dll", "bin/x64/nvrtc64_130_0.dll", "Library/bin/nvrtc64_120_0.dll",
      "Lib/site-packages/nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll",
      "nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll"};
  for (const char* file : nvrtc_file(12).ends_with(".dll") ? of_windows : of_linux) {
    const ScratchFolder root;
    const fs::path library = resolved_path(root.path()).value() / file;
    fs::create_directories(library.parent_path());
    write_file(library, "");
    EXPECT_THAT(find_nvrtc_libraries(root.path().string()), testing::ElementsAre(library));
    EXPECT_THAT(find_nvrtc_libraries(library.string()), testing::ElementsAre(library));
    const ScopedVariable home(system_words().home_variable, root.path().string());
    EXPECT_THAT(find_nvrtc_libraries("~/."), testing::ElementsAre(library));
    const ScopedVariable conda("CONDA_PREFIX", root.path().string());
    EXPECT_THAT(find_nvrtc_libraries(""), testing::Contains(library));
    EXPECT_TRUE(find_nvrtc_libraries("none").empty());
  }
}

}  // namespace
}  // namespace kiln::compiler
