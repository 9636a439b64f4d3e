#include <thread>

#include "engine/base/files.h"
#include "engine/base/shared_folder.h"
#include "tests/unit/compiler/tiny_kernels.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class ScriptedCompiler : public WithNvrtc {
 protected:
  void use_script_as_compiler(const std::string& commands) {
    setup_.program = folder_ / "compiler";
    write_file(setup_.program, "#!/bin/sh\n" + commands + "\n");
    fs::permissions(setup_.program, fs::perms::owner_all);
  }
};

TEST_F(ScriptedCompiler, AStuckCompilerIsEndedAtItsTimeLimit) {
  use_script_as_compiler("sleep 600");
  setup_.time_limit = std::chrono::seconds(1);
  EXPECT_THAT(failure_of([&] { load(); }), HasSubstr("time limit of 1 s"));
}

TEST_F(ScriptedCompiler, ACompilerThatCrashesOnceIsTriedAgain) {
  use_script_as_compiler("mkdir \"$0.crashed\" && kill -SEGV $$\nexec " KILN_PRECOMPILE " \"$@\"");
  EXPECT_THAT(status_of_load(), HasSubstr("first use"));
}

TEST_F(ScriptedCompiler, ACrashIsReportedAndLeavesNothingCached) {
  use_script_as_compiler("kill -SEGV $$");
  EXPECT_THAT(failure_of([&] { load(); }), HasSubstr("crashed"));
  setup_.program = KILN_PRECOMPILE;
  EXPECT_THAT(status_of_load(), HasSubstr("first use"));
}

TEST_F(ScriptedCompiler, CancellingEndsTheCompilerProcess) {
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

}  // namespace
}  // namespace kiln::compiler
