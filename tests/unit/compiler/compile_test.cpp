#include <thread>

#include "engine/base/files.h"
#include "engine/base/host.h"
#include "engine/base/shared_folder.h"
#include "engine/compiler/builder.h"
#include "engine/compiler/nvrtc_search.h"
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

  void use_script_as_compiler(const std::string& commands) {
    setup_.program = folder_ / "compiler";
    write_file(setup_.program, "#!/bin/sh\n" + commands + "\n");
    fs::permissions(setup_.program, fs::perms::owner_all);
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

TEST_F(Compiling, AStuckCompilerIsEndedAtItsTimeLimit) {
  use_script_as_compiler("sleep 600");
  setup_.time_limit = std::chrono::seconds(1);
  EXPECT_THAT(failure_of([&] { load(); }), HasSubstr("time limit of 1 s"));
}

TEST_F(Compiling, ACompilerThatCrashesOnceIsTriedAgain) {
  use_script_as_compiler("mkdir \"$0.crashed\" && kill -SEGV $$\nexec " KILN_PRECOMPILE " \"$@\"");
  EXPECT_THAT(status_of_load(), HasSubstr("first use"));
}

TEST_F(Compiling, ACrashIsReportedAndLeavesNothingCached) {
  use_script_as_compiler("kill -SEGV $$");
  EXPECT_THAT(failure_of([&] { load(); }), HasSubstr("crashed"));
  setup_.program = KILN_PRECOMPILE;
  EXPECT_THAT(status_of_load(), HasSubstr("first use"));
}

TEST_F(Compiling, CancellingEndsTheCompilerProcess) {
  use_script_as_compiler(R"(echo $$ > "$0.new"; mv "$0.new" "$0.id"; sleep 600)");
  std::string process;
  std::stop_source stop;
  const std::jthread canceller([&](const std::stop_token& abandoned) {
    while (process.empty() && !abandoned.stop_requested()) {
      process = try_read_file(folder_ / "compiler.id").value_or("");
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    stop.request_stop();
  });
  ASSERT_THAT(failure_of([&] { load(stop.get_token()); }), HasSubstr("cancelled"));
  EXPECT_FALSE(fs::exists("/proc/" + std::to_string(std::stoi(process))));
}

TEST_F(Compiling, ABrokenLibraryIsPassedOverAndNamed) {
  fs::create_directories(folder_ / "sdk/lib");
  write_file(folder_ / "sdk/libnvrtc.so.13", "cut off");
  setup_.nvrtc = folder_ / "sdk";
  EXPECT_THAT(choose_nvrtc(setup_, gpu_).why_none, HasSubstr("sdk/libnvrtc.so.13 does not work"));
  fs::create_symlink(nvrtc_.library, folder_ / "sdk/lib/libnvrtc.so.12");
  EXPECT_EQ(choose_nvrtc(setup_, gpu_).nvrtc.value().library, nvrtc_.library);
}

TEST(CompileJobs, AreLimitedByMemoryAsWellAsCores) {
  EXPECT_EQ(compile_job_count(16, 64'000'000'000), 16U);
  EXPECT_EQ(compile_job_count(16, 2'200'000'000), 3U);
  EXPECT_EQ(compile_job_count(16, 1000), 1U);
}

TEST(NvrtcSearch, KnowsTheLayoutsOfToolkitPipAndConda) {
  const std::string home = environment_variable("HOME");
  for (const char* file :
       {"lib64/libnvrtc.so.12", "targets/x86_64-linux/lib/libnvrtc.so.13", "lib/libnvrtc.so.13",
        "lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
        "nvidia/cu13/lib/libnvrtc.so.13"}) {
    const ScratchFolder root;
    const fs::path library = fs::canonical(root.path()) / file;
    fs::create_directories(library.parent_path());
    write_file(library, "");
    EXPECT_THAT(find_nvrtc_libraries(root.path()), testing::ElementsAre(library));
    EXPECT_THAT(find_nvrtc_libraries(library), testing::ElementsAre(library));
    setenv("HOME", root.path().c_str(), 1);
    EXPECT_THAT(find_nvrtc_libraries("~/."), testing::ElementsAre(library));
    setenv("HOME", home.c_str(), 1);
    setenv("CONDA_PREFIX", root.path().c_str(), 1);
    EXPECT_THAT(find_nvrtc_libraries(""), testing::Contains(library));
    EXPECT_TRUE(find_nvrtc_libraries("none").empty());
  }
}

}  // namespace
}  // namespace kiln::compiler
